limpid_folder(verbalize
  SOURCES
    arithmetic.cpp explain.cpp metrics_text.cpp network_report.cpp operand_parser.cpp parse.cpp phrases.cpp print.cpp
    recipe_text.cpp revise.cpp row_report.cpp surgery_text.cpp tokens.cpp turning.cpp
  PUBLIC limpid::prune)
