foulplay_harness_module(reports . harness_rules pugixml::pugixml)
foulplay_embed(TARGET reports FUNCTION report_template FOLDER templates)
