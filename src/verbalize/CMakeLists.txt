limpid_folder(verbalize
  SOURCES explain.cpp metrics_text.cpp operand_parser.cpp parse.cpp phrases.cpp print.cpp tokens.cpp turning.cpp
  PUBLIC limpid::core)
