/* Plays a movie's sounds through Godot's audio. */
#include "reel/sound.h"
#include "sprite/sprite.h"

enum { MAX_VOICES = 32, INTERNAL_MODE_BACK = 2 };

static void stop_voice(voice *playing) {
    if (playing->plays > 0) gd_call(playing->player, "stop");
    playing->plays = 0;
}

/* A free voice, or a new one, or else the one that has played longest. */
static voice *take_voice(sprite *self) {
    voice *oldest = NULL;
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (each->plays == 0) return each;
        if (!oldest || each->elapsed > oldest->elapsed) oldest = each;
    }
    if (self->voices.count == MAX_VOICES) return oldest;
    GD_PUSH(&self->voices, (voice){0});
    voice *added = &self->voices.items[self->voices.count - 1];
    gd_keep(&added->player, gd_new("AudioStreamPlayer2D"));
    GD_CALL(gd_self(self), "add_child", added->player, gd_bool(false), gd_int(INTERNAL_MODE_BACK));
    return added;
}

static void obey(sprite *self, const reel_sound_cue *cue) {
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (each->plays == 0 || each->sound != cue->sound) continue;
        if (cue->command == REEL_SOUND_START_IF_QUIET) return;
        if (cue->command != REEL_SOUND_START) stop_voice(each);
    }
    gd_var stream = self->loaded->streams[cue->sound];
    if (cue->command == REEL_SOUND_STOP || !gd_to_object(stream)) return;
    voice *chosen = take_voice(self);
    *chosen = (voice){chosen->player, cue->sound, cue->plays, cue->start / 1000, (cue->end - cue->start) / 1000, 0};
    GD_CALL(chosen->player, "set_stream", stream);
    GD_CALL(chosen->player, "set_bus", self->sound_bus);
    GD_CALL(chosen->player, "set_volume_linear", gd_float(cue->volume));
    GD_CALL(chosen->player, "play", gd_float(chosen->start));
}

const char *sounds_handle(sprite *self, const char *event, gd_var details) {
    reel_sound_cue cue;
    if (!reel_movie_sound_cue(self->loaded->movie, event, &cue)) return NULL;
    if (self->play_sounds && self->view.number && !gd_in_editor()) obey(self, &cue);
    gd_set(details, "sound", gd_name(reel_movie_sound(self->loaded->movie, cue.sound).name));
    gd_set(details, "stream", self->loaded->streams[cue.sound]);
    gd_set(details, "plays", gd_int(cue.plays));
    gd_set(details, "volume", gd_float(cue.volume));
    gd_set(details, "start", gd_float(cue.start / 1000));
    gd_set(details, "end", gd_float(cue.end / 1000));
    return cue.command == REEL_SOUND_STOP ? "sound_stopped" : "sound_started";
}

void sounds_update(sprite *self, double seconds) {
    /* Audio runs in real time, whatever the game's time scale. */
    double scale = gd_to_float(gd_call(gd_singleton("Engine"), "get_time_scale"));
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (each->plays == 0) continue;
        bool has_ended = !gd_to_bool(gd_call(each->player, "is_playing"));
        each->elapsed += scale > 0 ? seconds / scale : 0;
        if (each->elapsed < each->length && !has_ended) continue;
        each->elapsed = 0;
        if (each->plays == 1) {
            stop_voice(each);
        } else {
            each->plays--;
            GD_CALL(each->player, "play", gd_float(each->start));
        }
    }
}

void sounds_stop(sprite *self) {
    for (uint32_t i = 0; i < self->voices.count; i++) stop_voice(&self->voices.items[i]);
}

void sounds_release(sprite *self) {
    for (uint32_t i = 0; i < self->voices.count; i++) gd_keep(&self->voices.items[i].player, GD_NULL);
    gd_free(self->voices.items);
}
