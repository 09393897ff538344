foulplay_harness_module(load . harness_campaign harness_profile)
add_subdirectory(bench)
