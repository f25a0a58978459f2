/* ActionScript through to a movie's frame actions. The first byte says what the rest is. */
#include <stdlib.h>

#include "convert/timeline.h"
#include "movie/check.h"
#include "support/swf_writer.h"

enum { FRAME_SCRIPT_2, FRAME_SCRIPT_3, CONSTRUCTOR_3, WHOLE_BLOCK_3, KINDS };

static test_swf *wrap(int kind, reel_bytes code) {
    static const char *const names[] = {"stop", "play",      "gotoAndPlay",    "gotoAndStop", "a",
                                        "root", "MovieClip", "addFrameScript", "frame1"};
    test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = kind != FRAME_SCRIPT_2});
    for (size_t i = 0; i < REEL_COUNT(names); i++) test_swf_abc_string(swf, names[i]);
    test_swf_scenes(swf, (swf_label[]){{"a", 0}, {"play", 2}}, 2, NULL, 0);
    test_swf_place(swf, (test_place){.depth = 1, .id = test_swf_rect(swf, 0, 0, 1, 1, 0xff)});
    if (kind == WHOLE_BLOCK_3) {
        test_swf_tag(swf, SWF_TAG_DO_ABC_UNNAMED, code);
        test_swf_tag(swf, SWF_TAG_SYMBOL_CLASS, (reel_bytes){"\1\0\0\0test_fla.Clip_0", 20});
    } else if (kind == CONSTRUCTOR_3) {
        test_swf_stop(swf);
        test_swf_constructor_code(swf, code);
    } else {
        test_swf_code(swf, code);
    }
    test_swf_show(swf, 2);
    test_swf_label(swf, "a");
    test_swf_show(swf, 2);
    return swf;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    test_swf *swf = wrap(data[0] % KINDS, (reel_bytes){data + 1, size - 1});
    /* No code, however damaged, may cost the movie its pictures. */
    swf_file *file = swf_read(test_swf_finish(swf), NULL, NULL);
    reel_movie_builder builder;
    reel_limits limits = reel_limits_resolve(NULL);
    if (!file || !reel_builder_init(&builder, NULL) || !reel_convert_timelines(&builder, NULL, file, NULL, NULL) ||
        !reel_movie_check(&builder.data, "fuzz", &limits, NULL, NULL)) {
        abort();
    }
    reel_builder_free(&builder);
    swf_free(file);
    test_swf_destroy(swf);
    return 0;
}
