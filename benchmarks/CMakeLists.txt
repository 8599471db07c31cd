find_package(benchmark REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(forestlod_benchmarks ${benchmark_sources} ../tests/support/virtual_display.cpp)
target_link_libraries(forestlod_benchmarks PRIVATE forestlod_techniques benchmark::benchmark)
