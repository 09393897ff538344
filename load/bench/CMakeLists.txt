add_executable(foulplay-echo echo_server.cpp)
target_link_libraries(foulplay-echo PRIVATE OpenSSL::Crypto)
add_executable(foulplay-floor EXCLUDE_FROM_ALL floor_client.cpp)

find_package(benchmark REQUIRED)
add_executable(foulplay-benchmarks EXCLUDE_FROM_ALL harness_benchmarks.cpp target_benchmarks.cpp)
target_link_libraries(foulplay-benchmarks PRIVATE load target_match benchmark::benchmark_main)
