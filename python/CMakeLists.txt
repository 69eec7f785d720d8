# cvgpu._native, with the whole library in it, and the files that the package takes from OpenCV.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
# nanobind's own sources are not held to our warnings.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN cvgpu
                    src/module.cpp src/view.cpp src/filters.cpp src/image.cpp src/cascade.cpp src/hog.cpp)
target_compile_options(_native PRIVATE ${our_options})
target_include_directories(_native PRIVATE ../modules/cvgpu)
target_link_libraries(_native PRIVATE cvgpu-objects)
# With one export, it meets no other OpenCV, CUDA runtime or libstdc++ in the process.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map"
                    ${CVGPU_LINK_FLAGS})
install(TARGETS _native DESTINATION cvgpu COMPONENT python)

if(CVGPU_STATIC_OPENCV)
    target_link_options(_native PRIVATE -static-libstdc++ -static-libgcc)
    set(models "${OpenCV_SOURCE_DIR}/data")
    install(FILES "${OpenCV_SOURCE_DIR}/LICENSE" "${OpenCV_SOURCE_DIR}/COPYRIGHT"
            DESTINATION cvgpu/licenses/opencv COMPONENT python)
    install(DIRECTORY "${CVGPU_OPENCV_PREFIX}/share/licenses/opencv4/"
            DESTINATION cvgpu/licenses/opencv COMPONENT python)
else()
    set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    set(models "${OpenCV_INSTALL_PATH}/share/opencv4")
endif()
install(DIRECTORY "${models}/haarcascades" "${models}/lbpcascades" DESTINATION cvgpu/data
        COMPONENT python)
file(GLOB nanobind_licence "${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE")
install(FILES ${nanobind_licence} DESTINATION cvgpu/licenses/nanobind COMPONENT python)
