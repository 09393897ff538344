foulplay_harness_module(load . harness_drive harness_probe harness_profile)
add_subdirectory(bench)
