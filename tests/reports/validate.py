"""Prints how the reports in a folder break the schema or XML's rules, if they do. usage: validate.py SCHEMA FOLDER"""
import json
import pathlib
import sys
import xml.dom.minidom

import jsonschema

folder = pathlib.Path(sys.argv[2])
schema = json.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))
for error in jsonschema.Draft202012Validator(schema).iter_errors(json.loads((folder / "report.json").read_text(encoding="utf-8"))):
    print(error.json_path, error.message)
json.loads((folder / "report.sarif").read_text(encoding="utf-8"))
xml.dom.minidom.parse(str(folder / "junit.xml"))
