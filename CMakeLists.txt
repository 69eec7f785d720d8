cmake_minimum_required(VERSION 4.4)
file(STRINGS include/cvgpu/api.h version_line REGEX "define CVG_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(cvgpu VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "HOG, channel filtering and cascades on CUDA, for OpenCV")

set(CVGPU_CUDA ON CACHE STRING "Build the kernels: ON if nvcc is there, OFF or REQUIRED")
option(CVGPU_COMMAND "Build the cvgpu command, which needs FFmpeg and libvips" ${PROJECT_IS_TOP_LEVEL})
option(CVGPU_INSTALL "Add cvgpu's files to the install step" ${PROJECT_IS_TOP_LEVEL})
option(CVGPU_TESTS "Build the tests and the perf suite, which need Check" OFF)
option(CVGPU_PYTHON "Build the Python package's module; pyproject.toml turns this on" OFF)
option(CVGPU_STATIC_OPENCV "For that module, build an OpenCV to link in, not use the installed one" ON)
option(CVGPU_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
else()
    # A project that names no build type has not asked for a slow library.
    add_compile_options("$<$<CONFIG:>:-O3>")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS ON) # for POSIX
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # there are none
foreach(language C CXX CUDA)
    set(CMAKE_${language}_STANDARD_REQUIRED ON)
    set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/sources.cmake)
include(cmake/cuda.cmake)
if(CVGPU_PYTHON AND CVGPU_STATIC_OPENCV)
    include(cmake/static_opencv.cmake)
endif()
block(SCOPE_FOR POLICIES)
    cmake_policy(VERSION 3.26) # the package of a CUDA build of OpenCV still calls FindCUDA
    find_package(OpenCV REQUIRED)
endblock()
if(OpenCV_VERSION VERSION_LESS 4.6)
    message(FATAL_ERROR "cvgpu needs OpenCV 4.6 or later, and found ${OpenCV_VERSION}")
endif()
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

set(host_flags -Wall -Wextra -Wshadow -Wundef ${CVGPU_MATH_FLAGS})
set(cuda_flags -Xcompiler=-Wall,-Wextra)
# A wheel is mostly kernels, for nine architectures. Older drivers cannot unpack this form.
if(CVGPU_PYTHON AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    list(APPEND cuda_flags --compress-mode=size)
endif()
if(CVGPU_WERROR)
    list(APPEND host_flags -Werror)
    list(APPEND cuda_flags --Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wmissing-prototypes>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# The reliability tests link these objects themselves, to stand between them and the CUDA runtime.
add_library(cvgpu-objects OBJECT ${CVGPU_HOST_SOURCES})
if(CVGPU_HAVE_CUDA)
    # CMake links the CUDA runtime statically, so the library loads where CUDA is not installed.
    target_sources(cvgpu-objects PRIVATE ${CVGPU_CUDA_SOURCES})
else()
    target_compile_definitions(cvgpu-objects PRIVATE CVG_WITHOUT_CUDA)
endif()
# A thread's stack may have only 128 KiB, and OpenCV and CUDA need their part of it.
target_compile_options(cvgpu-objects PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-Wframe-larger-than=16384>")
target_include_directories(cvgpu-objects PUBLIC ${CVGPU_PUBLIC_INCLUDES}
                           PRIVATE ${CVGPU_PRIVATE_INCLUDES})
target_link_libraries(cvgpu-objects PUBLIC opencv_core opencv_imgproc ZLIB::ZLIB Threads::Threads m
                      ${CMAKE_DL_LIBS})

# The source of the people detectors, and the tests' oracle.
if(OpenCV_VERSION VERSION_LESS 5)
    set(CVGPU_OBJDETECT opencv_objdetect)
else()
    set(CVGPU_OBJDETECT opencv_xobjdetect)
endif()
include(cmake/people_weights.cmake)
if(OpenCV_SOURCE_DIR AND NOT TARGET ${CVGPU_OBJDETECT})
    cvgpu_people_from_source()
else()
    cvgpu_people_from_library(cvgpu-objects ${CVGPU_OBJDETECT})
endif()

add_library(cvgpu SHARED)
add_library(cvgpu::cvgpu ALIAS cvgpu)
target_link_libraries(cvgpu PRIVATE cvgpu-objects)
target_include_directories(cvgpu PUBLIC "$<BUILD_INTERFACE:${CVGPU_PUBLIC_INCLUDES}>")
set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
target_link_options(cvgpu PRIVATE "LINKER:--version-script=${exports}" ${CVGPU_LINK_FLAGS})
# Until 1.0, a minor version may change the ABI.
set_target_properties(cvgpu PROPERTIES LINK_DEPENDS "${exports}" VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(CVGPU_COMMAND)
    find_package(PkgConfig)
    if(PkgConfig_FOUND)
        pkg_check_modules(MEDIA IMPORTED_TARGET libavformat>=59.27 libavcodec libavdevice libavfilter
                          libavutil vips>=8.14 libtiff-4)
    endif()
endif()
if(CVGPU_COMMAND AND TARGET PkgConfig::MEDIA)
    add_executable(cvgpu-command ${CVGPU_COMMAND_SOURCES})
    set_target_properties(cvgpu-command PROPERTIES OUTPUT_NAME cvgpu)
    target_include_directories(cvgpu-command PRIVATE src)
    target_link_libraries(cvgpu-command PRIVATE cvgpu PkgConfig::MEDIA Threads::Threads m ${CMAKE_DL_LIBS})
elseif(CVGPU_COMMAND)
    message(STATUS "cvgpu: FFmpeg 5.1 or libvips 8.14 is missing: building without the command")
endif()

if(CVGPU_PYTHON)
    add_subdirectory(python)
endif()

if(CVGPU_INSTALL)
    include(cmake/install.cmake)
endif()

if(CVGPU_TESTS)
    add_subdirectory(test)
    if(TARGET ${CVGPU_OBJDETECT}) # the CPU peer
        add_subdirectory(perf)
    endif()
    add_subdirectory(modules/cvgpu/test)
endif()
