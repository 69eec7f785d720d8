add_library(cvgpu-bench STATIC jobs.c measure.c timing.c report.c ours.c opencv_cpu.c)
target_link_libraries(cvgpu-bench PUBLIC cvgpu-oracle)
add_executable(cvgpu-perf main.c chart.c)
add_executable(cvgpu-perf-batches batches.c)
add_executable(cvgpu-perf-cameras cameras.c)
add_executable(cvgpu-perf-grouping grouping.c)
foreach(program cvgpu-perf cvgpu-perf-batches cvgpu-perf-cameras cvgpu-perf-grouping)
    target_link_libraries(${program} PRIVATE cvgpu-bench Threads::Threads)
endforeach()

# A peer that is not built is shown as absent.
if(CVGPU_HAVE_CUDA)
    target_sources(cvgpu-bench PRIVATE copy.c)
    target_compile_definitions(cvgpu-bench PRIVATE WITH_COPY)
    target_link_libraries(cvgpu-bench PRIVATE CUDA::cudart_static)
endif()
if(TARGET CUDA::nppif AND TARGET CUDA::nppidei)
    target_sources(cvgpu-bench PRIVATE npp.c npp_image.c)
    target_compile_definitions(cvgpu-bench PRIVATE WITH_NPP)
    target_link_libraries(cvgpu-bench PRIVATE CUDA::nppif CUDA::nppidei CUDA::nppim CUDA::nppig
                          CUDA::nppicc)
endif()
if(CVGPU_HAVE_CUDA AND TARGET opencv_cudafilters AND TARGET opencv_cudaimgproc AND TARGET opencv_cudaobjdetect
   AND TARGET opencv_cudawarping)
    target_sources(cvgpu-bench PRIVATE opencv_cuda.cpp)
    target_compile_definitions(cvgpu-bench PUBLIC WITH_OPENCV_CUDA)
    target_link_libraries(cvgpu-bench PRIVATE opencv_cudafilters opencv_cudaimgproc opencv_cudaobjdetect
                          opencv_cudawarping)
endif()

add_subdirectory(interfaces)
