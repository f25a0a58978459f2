/* Recognises the files that people mistake for a SWF, such as archives, error pages and FLAs, and says what to do with
 * each. */
#include <glib.h>
#include <string.h>

#include "swf/reader.h"

enum { SAMPLE_SIZE = 4096, TAR_BLOCK = 512, TAR_MAGIC_AT = 257 };

#define MAGIC(text) text, sizeof(text) - 1
#define IS_PICTURE "it is a picture, and has no animation to convert"
#define IS_SOUND "it is a sound, and has no animation to convert"
#define IS_ZLIB "it is compressed with zlib, as some games pack their files; unpack it with pigz -dz"
#define IS_ARCHIVE "it is an archive; unpack it, and convert the SWFs inside"
#define IS_TEXT "it is text, perhaps a server's error saved in its place; read it, or download the file again"
#define IS_FLA "it is a FLA, a project of Flash or Animate; open it there and publish it as a SWF"
#define IS_DIRECTOR "it is a Director (Shockwave) movie, which is another format; extract its Flash members first"
#define IS_SCALEFORM "it is a Scaleform GFX file; convert the SWF that it was exported from"

static const struct {
    const char *magic;
    size_t size;
    const char *verdict;
} known_formats[] = {
    {MAGIC("\xd0\xcf\x11\xe0"), IS_FLA},
    {MAGIC("PK\3\4"), "it is a ZIP archive (as SWC and AIR files are); unpack it, and convert the SWFs inside"},
    {MAGIC("Rar!"), IS_ARCHIVE},
    {MAGIC("7z\xbc\xaf"), IS_ARCHIVE},
    {MAGIC("\x1f\x8b"), "it is compressed with gzip, as a web server may send it; unpack it with gunzip"},
    {MAGIC("\x78\x9c"), IS_ZLIB},
    {MAGIC("\x78\xda"), IS_ZLIB},
    {MAGIC("ID3"), IS_SOUND},
    {MAGIC("OggS"), IS_SOUND},
    {MAGIC("\x89PNG"), IS_PICTURE},
    {MAGIC("\xff\xd8\xff"), IS_PICTURE},
    {MAGIC("GIF8"), IS_PICTURE},
    {MAGIC("FLV\1"), "it is a Flash video (FLV); use a video tool such as ffmpeg"},
    {MAGIC("RIFX"), IS_DIRECTOR},
    {MAGIC("XFIR"), IS_DIRECTOR},
    {MAGIC("GFX"), IS_SCALEFORM},
    {MAGIC("CFX"), IS_SCALEFORM},
    {MAGIC("\0\5\x16\7"), "it is the side file that macOS adds to a copy; use the file whose name lacks the \"._\""},
    {MAGIC("version https://git-lfs"), "it is a Git LFS pointer; fetch the file with git lfs pull"},
};

static bool sample_mentions(const char *sample, size_t size, const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i + length <= size; i++) {
        if ((sample[i] | 0x20) == (word[0] | 0x20) && g_ascii_strncasecmp(sample + i, word, length) == 0) return true;
    }
    return false;
}

static const char *identify_text(const char *sample, size_t size) {
    static const char *const html_marks[] = {"<!doctype html", "<html", "<head", "<body", "<title", "<h1"};
    for (size_t i = 0; i < REEL_COUNT(html_marks); i++) {
        if (sample_mentions(sample, size, html_marks[i])) {
            return "it is an HTML page, most likely a server's error saved in its place; download it again";
        }
    }
    if (sample_mentions(sample, size, "<DOMDocument") || sample_mentions(sample, size, "PROXY-CS")) return IS_FLA;
    return IS_TEXT;
}

const char *swf_identify_format(reel_bytes bytes) {
    if (bytes.size >= TAR_BLOCK && memcmp((const char *)bytes.data + TAR_MAGIC_AT, "ustar", 5) == 0) return IS_ARCHIVE;
    if (bytes.size >= 4 && memcmp(bytes.data, "PK\3\4", 4) == 0 &&
        sample_mentions(bytes.data, bytes.size, "DOMDocument.xml")) {
        return IS_FLA;
    }
    for (size_t i = 0; i < REEL_COUNT(known_formats); i++) {
        if (bytes.size >= known_formats[i].size && !memcmp(bytes.data, known_formats[i].magic, known_formats[i].size)) {
            return known_formats[i].verdict;
        }
    }
    return NULL;
}

const char *swf_identify(reel_bytes bytes) {
    const char *format = swf_identify_format(bytes);
    if (format) return format;
    if (bytes.size == 0) return "the file is empty; download or copy it again";
    if (bytes.size < 3) return "the file is too short to be one, and may be truncated; download it again";

    const uint8_t *sample = bytes.data;
    size_t size = bytes.size < SAMPLE_SIZE ? bytes.size : SAMPLE_SIZE, zeros = 0, controls = 0;
    for (size_t i = 0; i < size; i++) {
        zeros += sample[i] == 0;
        controls += sample[i] < ' ' && (sample[i] < '\t' || sample[i] > '\r');
    }
    if (zeros == size) return "it starts with nothing but zeros, as an unfinished download does; download it again";
    if (sample[0] == 0xff && sample[1] == 0xfe && zeros > size / 4) return IS_TEXT; /* In UTF-16. */
    if (controls == 0) return identify_text(bytes.data, size);
    return "it is in no format that reel knows, and may be encrypted by its game; decrypt it first";
}
