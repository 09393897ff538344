foulplay_harness_module(reports . pugixml::pugixml)
foulplay_embed(TARGET reports FUNCTION report_template FOLDER templates)
