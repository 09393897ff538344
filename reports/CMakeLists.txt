foulplay_harness_module(reports .)
