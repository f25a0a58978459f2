# The plain cases are a test of their own, so that a fault in the rasteriser shows apart from one in compositing.
reel_add_shared_check(corpus-plain corpus/compare.py --only plain --out ${CMAKE_CURRENT_BINARY_DIR}/corpus-plain)
reel_add_shared_check(corpus corpus/compare.py --out ${CMAKE_CURRENT_BINARY_DIR}/corpus)
