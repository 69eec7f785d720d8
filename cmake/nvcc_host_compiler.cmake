# nvcc refuses a host compiler newer than itself, so the kernels may need another than the rest.
# As a script, `cmake -DNVCC=... -P nvcc_host_compiler.cmake` prints the one that it finds.

function(cvgpu_nvcc_accepts accepted compiler)
    execute_process(COMMAND "${nvcc}" -ccbin "${compiler}" -std=c++20 -E -x cu /dev/null
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE complaint)
    # A compiler without C++20 gets only a warning.
    if(failed OR complaint MATCHES "not supported")
        set(${accepted} FALSE PARENT_SCOPE)
    endif()
endfunction()

# Any further arguments are the compilers to try first.
function(cvgpu_find_nvcc_host_compiler result nvcc)
    find_program(found NAMES ${ARGN} g++-15 g++-14 g++-13 g++-12 g++-11 g++ NO_CACHE
                 VALIDATOR cvgpu_nvcc_accepts)
    if(NOT found)
        message(FATAL_ERROR "${nvcc} accepts none of this machine's C++ compilers. CUDA 13.0 takes "
                "GCC 11 to 15: install one beside yours, such as g++-12 or g++-14, or name one in "
                "CUDAHOSTCXX. -DCVGPU_CUDA=OFF builds the CPU path alone.")
    endif()
    set(${result} "${found}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    cvgpu_find_nvcc_host_compiler(compiler "${NVCC}")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E echo "${compiler}")
endif()
