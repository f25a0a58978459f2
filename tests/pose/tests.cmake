reel_add_shared_check(pose-fades conformance/check_fades.py)
