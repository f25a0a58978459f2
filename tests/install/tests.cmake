set_tests_properties(install-consumers PROPERTIES LABELS toolchain COST 100)
