reel_add_shared_check(convert-check-bundle conformance/check_bundle.py)
