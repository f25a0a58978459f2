/* usage: convert FOLDER < IN.swf */
#include <reel/convert.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static char swf[1 << 20];
    reel_error err;
    reel_conversion *conversion = reel_convert((reel_bytes){swf, fread(swf, 1, sizeof swf, stdin)}, NULL, &err);
    bool ok = conversion && reel_conversion_write(conversion, argv[argc - 1], NULL, &err);
    if (!ok) fprintf(stderr, "%s\n", err.message);
    reel_conversion_destroy(conversion);
    return !ok;
}
