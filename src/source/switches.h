// What an instrumented submission asks of grader.cpp.
#include <type_traits>
#include <vector>

// The alternative to take at a site; 0 is the original.
extern unsigned short pulisynth_choice[];
#define PULISYNTH_RUN(site) (__builtin_expect(pulisynth_choice[site], 0))
#define PULISYNTH_ANY(site) (__builtin_is_constant_evaluated() ? 0 : PULISYNTH_RUN(site))

// Adds a number to the record.
void pulisynth_note(int value);
// Notes, once, that a function ran.
#define PULISYNTH_RAN(function) \
    if (!pulisynth_choice[function]) pulisynth_choice[function] = 1, pulisynth_note(function);

// Whether this run was given an answer for the view. If so, the next three hold the view's index and that answer.
bool pulisynth_asked(const std::vector<int> &view);
extern int pulisynth_index, pulisynth_colour;
extern char pulisynth_action;

// What is noted for a value that is no plain number, or that could not be read safely.
constexpr int PULISYNTH_UNKNOWN = -30000;

template <class T> auto pulisynth_value(const T &value, int) -> decltype(static_cast<int>(value + 0) + (value == 0)) {
    return value + 0 < 1000 && static_cast<long long>(value) > -1000 ? static_cast<int>(value) : PULISYNTH_UNKNOWN;
}
template <class T> int pulisynth_value(const T &, long) { return PULISYNTH_UNKNOWN; }

template <class T> auto pulisynth_has(const T &items, long index, int) -> decltype(std::size(items) > 0) {
    return index >= 0 && index < static_cast<long>(std::size(items));
}
// A pointer's length is not known, but those of a submission nearly all point to four sides or five cells.
template <class T> bool pulisynth_has(const T &, long index, long) { return index >= 0 && index < 4; }

// Begins the notes of one place. No other place takes notes until they are done, though a helper may hold one.
struct PulisynthRow {
    unsigned short what = pulisynth_choice[0];
    PulisynthRow(int place) { pulisynth_choice[0] = 0, pulisynth_note(place), pulisynth_note(pulisynth_index); }
    ~PulisynthRow() { pulisynth_choice[0] = what; }
};
#define PULISYNTH_ROW(place) \
    const int pulisynth_what = pulisynth_choice[0]; \
    PulisynthRow pulisynth_row(place);
#define PULISYNTH_NOTE(safe, ...) pulisynth_note((safe) ? pulisynth_value((__VA_ARGS__), 0) : PULISYNTH_UNKNOWN);
