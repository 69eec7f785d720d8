# The library's sources and flags, for the stand-alone build and for modules/cvgpu.
get_filename_component(CVGPU_ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

file(GLOB CVGPU_HOST_SOURCES CONFIGURE_DEPENDS "${CVGPU_ROOT}/src/*/*.c" "${CVGPU_ROOT}/src/*/*.cpp"
     "${CVGPU_ROOT}/modules/cvgpu/src/*.cpp")
file(GLOB CVGPU_COMMAND_SOURCES CONFIGURE_DEPENDS
     "${CVGPU_ROOT}/src/cli/*.c" "${CVGPU_ROOT}/src/cli/*.cpp")
list(REMOVE_ITEM CVGPU_HOST_SOURCES ${CVGPU_COMMAND_SOURCES})
file(GLOB CVGPU_CUDA_SOURCES CONFIGURE_DEPENDS "${CVGPU_ROOT}/cuda/*/*.cu")
set(CVGPU_NO_CUDA_SOURCES "${CVGPU_ROOT}/cuda/absent.c")
set(CVGPU_PUBLIC_INCLUDES "${CVGPU_ROOT}/include" "${CVGPU_ROOT}/modules/cvgpu/include")
set(CVGPU_PRIVATE_INCLUDES "${CVGPU_ROOT}/src" "${CVGPU_ROOT}/cuda")

# OpenCV's results depend on unfused arithmetic. The last two flags let loops with sqrtf and
# comparisons vectorise, and change no value.
set(CVGPU_MATH_FLAGS -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
