foulplay_module(target_flaws flaws)
foulplay_module(target_engine engine target_flaws)
foulplay_module(target_commands commands target_flaws)
foulplay_module(target_codec codec target_commands target_engine)
foulplay_module(target_ingress ingress target_commands simdjson::simdjson)
foulplay_module(target_match match target_codec target_ingress Boost::json fmt::fmt)
foulplay_module(target_host host target_match OpenSSL::Crypto Threads::Threads)

add_executable(foulplay-target host/main.cpp)
target_link_libraries(foulplay-target PRIVATE target_host CLI11::CLI11)

