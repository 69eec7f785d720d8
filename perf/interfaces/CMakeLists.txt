add_executable(cvgpu-perf-interfaces native.cpp)
target_link_libraries(cvgpu-perf-interfaces PRIVATE cvgpu-bench)
