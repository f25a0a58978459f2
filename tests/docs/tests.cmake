set_tests_properties(docs-tutorial PROPERTIES LABELS toolchain)
