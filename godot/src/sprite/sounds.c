/* Plays a movie's sounds through Godot's audio. */
#include <math.h>

#include "reel/sound.h"
#include "sprite/sprite.h"

enum { MAX_VOICES = 32, INTERNAL_MODE_BACK = 2, WAV_LOOP_FORWARD = 1 };

static const double SHORTEST_SOUND = 0.001; /* Seconds. A shorter cue has too few samples to loop. */

static void stop_voice(voice *playing) {
    if (playing->in_use) gd_call(playing->player, "stop");
    playing->in_use = false;
}

/* A free voice, or a new one, or else the one that has played longest. */
static voice *take_voice(sprite *self) {
    voice *oldest = NULL;
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (!each->in_use) return each;
        if (!oldest || each->elapsed > oldest->elapsed) oldest = each;
    }
    if (self->voices.count == MAX_VOICES) return oldest;
    GD_PUSH(&self->voices, (voice){0});
    voice *added = &self->voices.items[self->voices.count - 1];
    gd_keep(&added->player, gd_new("AudioStreamPlayer2D"));
    GD_CALL(gd_self(self), "add_child", added->player, gd_bool(false), gd_int(INTERNAL_MODE_BACK));
    return added;
}

/* A copy that repeats from `start` to `end`, in seconds. Starting the player again would leave a gap each time. */
static gd_var looping_copy(gd_var stream, double start, double end) {
    gd_var copy = gd_call(stream, "duplicate");
    if (gd_is_class(copy, "AudioStreamWAV")) {
        double rate = gd_to_float(gd_call(copy, "get_mix_rate"));
        GD_CALL(copy, "set_loop_mode", gd_int(WAV_LOOP_FORWARD));
        GD_CALL(copy, "set_loop_begin", gd_int(llround(start * rate)));
        GD_CALL(copy, "set_loop_end", gd_int(llround(end * rate)));
    } else {
        /* An MP3's loop can only be ended by beats, so it gets one beat of that length. */
        GD_CALL(copy, "set_loop", gd_bool(true));
        GD_CALL(copy, "set_loop_offset", gd_float(start));
        GD_CALL(copy, "set_bpm", gd_float(60 / end));
        GD_CALL(copy, "set_beat_count", gd_int(1));
    }
    return copy;
}

static void run_cue(sprite *self, const reel_sound_cue *cue, reel_track_id track) {
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (!each->in_use || each->sound != cue->sound) continue;
        if (cue->command == REEL_SOUND_START_IF_QUIET) return;
        if (cue->command != REEL_SOUND_START) stop_voice(each);
    }
    gd_var stream = self->loaded->streams[cue->sound];
    if (cue->command == REEL_SOUND_STOP || !gd_to_object(stream)) return;
    double start = cue->start / 1000, end = fmin(cue->end / 1000, gd_to_float(gd_call(stream, "get_length")));
    if (end - start < SHORTEST_SOUND) return;
    voice *chosen = take_voice(self);
    *chosen = (voice){.player = chosen->player,
                      .in_use = true,
                      .sound = cue->sound,
                      .track = cue->command == REEL_SOUND_RESTART ? track : 0,
                      .duration = (end - start) * cue->plays};
    GD_CALL(chosen->player, "set_stream", cue->plays > 1 ? looping_copy(stream, start, end) : stream);
    GD_CALL(chosen->player, "set_bus", self->sound_bus);
    GD_CALL(chosen->player, "set_volume_linear", gd_float(cue->volume));
    GD_CALL(chosen->player, "play", gd_float(start));
}

const char *sounds_handle(sprite *self, const reel_animator_event *event, gd_var details) {
    reel_sound_cue cue;
    if (!reel_movie_sound_cue(self->loaded->movie, event->name, &cue)) return NULL;
    if (self->play_sounds && self->view.number && !gd_in_editor()) run_cue(self, &cue, event->track);
    gd_set(details, "sound", gd_name(reel_movie_sound(self->loaded->movie, cue.sound).name));
    gd_set(details, "stream", self->loaded->streams[cue.sound]);
    gd_set(details, "plays", gd_int(cue.plays));
    gd_set(details, "volume", gd_float(cue.volume));
    gd_set(details, "start", gd_float(cue.start / 1000));
    gd_set(details, "end", gd_float(cue.end / 1000));
    return cue.command == REEL_SOUND_STOP ? "sound_stopped" : "sound_started";
}

void sounds_update(sprite *self, double seconds) {
    for (voice *each = self->voices.items; each < self->voices.items + self->voices.count; each++) {
        if (!each->in_use) continue;
        bool waits = each->track && self->paused;
        if (each->track) GD_CALL(each->player, "set_stream_paused", gd_bool(waits));
        /* Audio runs in real time, whatever the game's time scale. */
        double scale = gd_to_float(gd_call(gd_singleton("Engine"), "get_time_scale"));
        if (!waits && scale > 0) each->elapsed += seconds / scale;
        bool lost_its_track = each->track && !reel_animator_find_track(self->animator, each->track).id;
        if (lost_its_track || each->elapsed >= each->duration) stop_voice(each);
    }
}

void sounds_stop(sprite *self) {
    for (uint32_t i = 0; i < self->voices.count; i++) stop_voice(&self->voices.items[i]);
}

void sounds_stop_streamed(sprite *self) {
    for (uint32_t i = 0; i < self->voices.count; i++) {
        if (self->voices.items[i].track) stop_voice(&self->voices.items[i]);
    }
}

void sounds_release(sprite *self) {
    for (uint32_t i = 0; i < self->voices.count; i++) gd_keep(&self->voices.items[i].player, GD_NULL);
    gd_free(self->voices.items);
}
