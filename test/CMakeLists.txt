find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# Pictures and models come from Debian's opencv-doc and opencv-data, or OpenCV's source tree.
find_path(CVGPU_SAMPLES Megamind.avi PATHS /usr/share/doc/opencv-doc/examples/data REQUIRED)
find_path(CVGPU_CASCADES haarcascade_frontalface_default.xml
          PATHS /usr/share/opencv4/haarcascades REQUIRED)
set(CVGPU_PICTURES
    Megamind.avi vtest.avi Megamind.avi messi5.jpg Megamind.avi building.jpg Megamind.avi
    Megamind.avi baboon.jpg Megamind.avi leuvenA.jpg Megamind.avi aero1.jpg aloeL.jpg board.jpg
    butterfly.jpg fruits.jpg graf1.png home.jpg rubberwhale1.png starry_night.jpg sudoku.png
    squirrel_cls.jpg chicky_512.png basketball1.png left01.jpg stuff.jpg aero3.jpg vtest.avi
    ela_original.jpg licenseplate_motion.jpg orange.jpg
    CACHE STRING "Pictures and videos for the mosaic, absolute or in CVGPU_SAMPLES")

# Frames are decoded once, so that the tests and the perf suite need no codecs. A build against an
# OpenCV without FFmpeg is given another build's folder.
set(CVGPU_DATA "" CACHE PATH "A finished data folder, instead of making one")
set(data "${CVGPU_DATA}")
if(NOT CVGPU_DATA)
    set(data "${PROJECT_BINARY_DIR}/data")
    add_executable(cvgpu-make-data tools/make_data.cpp)
    target_link_libraries(cvgpu-make-data PRIVATE opencv_imgproc opencv_imgcodecs opencv_videoio)
    add_custom_command(OUTPUT "${data}/mosaic.ppm"
        COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CVGPU_CASCADES}" "${data}/haarcascades"
        COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CVGPU_CASCADES}/../lbpcascades"
                "${data}/lbpcascades"
        COMMAND cvgpu-make-data "${data}" ${CVGPU_PICTURES}
        DEPENDS tools/make_data.cpp WORKING_DIRECTORY "${CVGPU_SAMPLES}")
    add_custom_target(cvgpu-data ALL DEPENDS "${data}/mosaic.ppm")
endif()

set(CVGPU_OLD_CASCADES "" CACHE PATH "OpenCV's data/haarcascades_cuda, to test its files too")
if(CVGPU_OLD_CASCADES)
    file(COPY "${CVGPU_OLD_CASCADES}/" DESTINATION "${data}/haarcascades_cuda")
endif()

# What the tests and the perf suite share.
add_library(cvgpu-oracle STATIC oracle/filter.cpp oracle/rank.cpp oracle/image.cpp oracle/mats.cpp
            oracle/storage.cpp support/data.c)
target_include_directories(cvgpu-oracle PUBLIC .)
target_compile_definitions(cvgpu-oracle PRIVATE DEFAULT_DATA_FOLDER="${data}")
target_link_libraries(cvgpu-oracle PUBLIC cvgpu opencv_core m PRIVATE opencv_imgproc)

add_library(cvgpu-test-support STATIC support/runner.c support/mats.c support/cascades.c
            support/filters.c support/hogs.c support/engines.c)
target_link_libraries(cvgpu-test-support PUBLIC cvgpu-oracle PkgConfig::CHECK)

if(TARGET ${CVGPU_OBJDETECT})
    target_sources(cvgpu-oracle PRIVATE oracle/cascade.cpp oracle/hog.cpp)
    target_link_libraries(cvgpu-oracle PRIVATE ${CVGPU_OBJDETECT})
else()
    target_sources(cvgpu-test-support PRIVATE oracle/absent.c)
    target_compile_definitions(cvgpu-test-support PRIVATE WITHOUT_OBJDETECT)
endif()

add_executable(cvgpu-tests main.c mat_test.c stream_test.c struct_test.c hog_test.c hog_window_test.c
               hog_file_test.c filter_test.c filter_sweep_test.c filter_extreme_test.c channels_test.c
               rank_test.c image_test.c cascade_test.c cascade_file_test.c haar_node_test.c
               yuv_test.c grouping_test.c batch_test.c interop_test.cpp)
target_link_libraries(cvgpu-tests PRIVATE cvgpu-test-support Threads::Threads ZLIB::ZLIB)
if(CVGPU_HAVE_CUDA)
    target_sources(cvgpu-tests PRIVATE cuda_test.cu)
    target_compile_definitions(cvgpu-tests PRIVATE WITH_CUDA_TESTS)
    foreach(sample own_kernel nv12_faces)
        add_executable(example_cvgpu_${sample} ../modules/cvgpu/samples/${sample}.cu)
        target_link_libraries(example_cvgpu_${sample} PRIVATE cvgpu)
    endforeach()
    if(TARGET opencv_cudev)
        target_sources(cvgpu-tests PRIVATE opencv_cuda_test.cu)
        target_compile_definitions(cvgpu-tests PRIVATE WITH_OPENCV_CUDA_TESTS)
    endif()
endif()

# It does not link the library, so that it can unload it.
add_executable(cvgpu-unload-tests unload_test.c)
target_include_directories(cvgpu-unload-tests PRIVATE ../include)
target_compile_definitions(cvgpu-unload-tests PRIVATE LIBRARY="$<TARGET_SONAME_FILE_NAME:cvgpu>")
target_link_libraries(cvgpu-unload-tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# An RPATH, since a sanitizer's dlopen does not see the program's RUNPATH.
set_target_properties(cvgpu-unload-tests PROPERTIES BUILD_RPATH "$<TARGET_FILE_DIR:cvgpu>"
                      LINK_OPTIONS LINKER:--disable-new-dtags)
add_dependencies(cvgpu-unload-tests cvgpu)

add_executable(example_cvgpu_cameras ../modules/cvgpu/samples/cameras.c)
target_link_libraries(example_cvgpu_cameras PRIVATE cvgpu)

if(TARGET cvgpu-command)
    add_executable(cvgpu-command-tests command_test.c command_file_test.c command_picture_test.c
                   command_video_test.c command_source_test.c video_test.c support/shell.c)
    target_link_libraries(cvgpu-command-tests PRIVATE cvgpu-test-support)
    add_dependencies(cvgpu-command-tests cvgpu-command)
endif()

# Each public header compiles alone, as C99, and all of them as C++17.
file(GLOB headers RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/cvgpu/*.h")
add_library(cvgpu-headers OBJECT)
foreach(header ${headers})
    file(CONFIGURE OUTPUT ${header}.c CONTENT "#include <${header}>\nextern int not_empty;\n")
    target_sources(cvgpu-headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.c")
endforeach()
file(CONFIGURE OUTPUT headers.cpp CONTENT "#include <opencv2/cvgpu.hpp>\n")
target_sources(cvgpu-headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/headers.cpp")
target_link_libraries(cvgpu-headers PRIVATE cvgpu opencv_core)
set_target_properties(cvgpu-headers PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                      CXX_STANDARD 17 CXX_EXTENSIONS OFF)

add_subdirectory(reliability)
