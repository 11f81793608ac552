// What an instrumented submission asks for the alternative to take at a site. grader.cpp sets them.
extern unsigned short pulisynth_choice[];
#define PULISYNTH_RUN(site) (__builtin_expect(pulisynth_choice[site], 0))
#define PULISYNTH_ANY(site) (__builtin_is_constant_evaluated() ? 0 : PULISYNTH_RUN(site))
