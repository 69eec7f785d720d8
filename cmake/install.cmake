# What `cmake --install` installs. Its parts find one another by relative paths, so the tree can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")

install(TARGETS cvgpu EXPORT cvgpu-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
foreach(folder ${CVGPU_PUBLIC_INCLUDES})
    install(DIRECTORY "${folder}/" TYPE INCLUDE)
endforeach()
install(FILES LICENSE TYPE DOC)
if(CVGPU_HAVE_CUDA AND NOT CMAKE_CUDA_ARCHITECTURES STREQUAL CVGPU_ALL_ARCHITECTURES)
    list(JOIN CMAKE_CUDA_ARCHITECTURES ", " built)
    install(CODE "message(NOTICE \"cvgpu: this build is for GPU architecture ${built}. \"
                                 \"scripts/install builds for all that are supported.\")")
endif()

# An OpenCV outside the system's folders is found where it was when cvgpu was built.
set_target_properties(cvgpu PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET cvgpu-command)
    set_target_properties(cvgpu-command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    set_property(TARGET cvgpu-command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    install(TARGETS cvgpu-command)
endif()

# In a folder of their own, or find_package would take the build tree for a package.
set(generated "${PROJECT_BINARY_DIR}/for-install")
configure_file(cmake/cvgpu.pc.in "${generated}/cvgpu.pc" @ONLY)
configure_file(cmake/cvgpu-config.cmake.in "${generated}/cvgpu-config.cmake" @ONLY)
# A later version compiles the programs of an earlier one, though its soname differs.
write_basic_package_version_file("${generated}/cvgpu-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/cvgpu.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${generated}/cvgpu-config.cmake" "${generated}/cvgpu-config-version.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/cvgpu")
install(EXPORT cvgpu-targets NAMESPACE cvgpu:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/cvgpu")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_VENDOR "The cvgpu project")
    set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
    set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
    set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The library, its C and C++ headers, and the command.")
    set(CPACK_DEBIAN_PACKAGE_SECTION libs)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_SOURCE_IGNORE_FILES "/[.]git;${PROJECT_SOURCE_DIR}/build[^/]*/")
    include(CPack)
endif()
