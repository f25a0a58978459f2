reel_add_shared_check(stage-conformance conformance/check_stage.py)
