add_library(orchard STATIC orchard.cpp)
target_link_libraries(orchard PRIVATE Boost::json)

foulplay_add_fuzzer(orchard CORE orchard PROFILE orchard.toml)
