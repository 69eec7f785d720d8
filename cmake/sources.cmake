# The library's sources and flags, for the stand-alone build and for modules/cvgpu.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH CVGPU_ROOT)

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 13)
    message(FATAL_ERROR "cvgpu is written in C23 and C++23, which need GCC 13 or later. "
                        "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}: set CC and CXX.")
endif()

file(GLOB CVGPU_HOST_SOURCES CONFIGURE_DEPENDS "${CVGPU_ROOT}/src/*/*.c" "${CVGPU_ROOT}/src/*/*.cpp"
     "${CVGPU_ROOT}/modules/cvgpu/src/*.cpp")
file(GLOB CVGPU_COMMAND_SOURCES CONFIGURE_DEPENDS
     "${CVGPU_ROOT}/src/cli/*.c" "${CVGPU_ROOT}/src/cli/video/*.c")
list(REMOVE_ITEM CVGPU_HOST_SOURCES ${CVGPU_COMMAND_SOURCES})
list(APPEND CVGPU_COMMAND_SOURCES "${CVGPU_ROOT}/src/files/atomic_file.c")
file(GLOB CVGPU_CUDA_SOURCES CONFIGURE_DEPENDS "${CVGPU_ROOT}/cuda/*/*.cu")
set(CVGPU_GENERATED "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(CVGPU_PUBLIC_INCLUDES "${CVGPU_ROOT}/include" "${CVGPU_ROOT}/modules/cvgpu/include")
set(CVGPU_PRIVATE_INCLUDES "${CVGPU_ROOT}/src" "${CVGPU_ROOT}/cuda" "${CVGPU_GENERATED}")

# OpenCV's results depend on unfused arithmetic. The last two flags let loops with sqrtf and
# comparisons vectorise, and change no value.
set(CVGPU_MATH_FLAGS -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)

# A thread frees its scratch when it ends, which may be after a dlclose.
set(CVGPU_LINK_FLAGS LINKER:-z,nodelete)
