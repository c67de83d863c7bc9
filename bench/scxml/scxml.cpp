// What it costs to load an SCXML file, beside parsing its XML alone, and to run its chart, beside the same in C++.
#include <stance/scxml.hpp>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include <stance/crowd.hpp>

namespace {

struct Scout {
    std::uint32_t clock = 0;
    std::uint32_t shouts = 0;

    [[nodiscard]] bool sees() const { return clock % 128 >= 96; }
    void shout() { ++shouts; }
};

enum class Cue { press, release, restart };

stance::Vocabulary<Scout> make_vocabulary() {
    stance::Vocabulary<Scout> words;
    words.guard<&Scout::sees>("sees").action<&Scout::shout>("shout");
    words.event("device.press", Cue::press).event("device.release", Cue::release).event("input.restart", Cue::restart);
    return words;
}

stance::Chart<Scout> scout_in_cpp() {
    stance::Builder<Scout> b;
    const auto walk = b.state("Walk");
    const auto rest = b.state("Rest");
    const auto chase = b.state("Chase").on_enter<&Scout::shout>();
    walk.to(chase).immediately().when<&Scout::sees>();
    walk.to(rest).on(Cue::press);
    rest.to(walk).after(0.25);
    chase.to(walk).immediately().when([](const Scout& scout) { return !scout.sees(); });
    return b.build();
}

stance::Chart<Scout> scout_from_file() {
    constexpr std::string_view file = R"(<scxml>
        <state id="Walk"><transition cond="sees" target="Chase"/><transition event="device.press" target="Rest"/></state>
        <state id="Rest"><onentry><send event="up" delay="250ms"/></onentry><transition event="up" target="Walk"/></state>
        <state id="Chase"><onentry><script>shout</script></onentry><transition cond="!sees" target="Walk"/></state>
    </scxml>)";
    return stance::read_scxml(file, make_vocabulary()).chart();
}

void run_frames(benchmark::State& state, stance::Chart<Scout> (*make_chart)()) {
    Scout scout;
    stance::FSM<Scout> fsm{make_chart()};
    fsm.start(scout);
    for ([[maybe_unused]] auto iteration : state) {
        if (++scout.clock % 64 == 0) fsm.send(scout, Cue::press);
        fsm.update(scout, 1.0F / 60);
        benchmark::DoNotOptimize(scout);
    }
}

BENCHMARK_CAPTURE(run_frames, cpp, scout_in_cpp)->Name("scxml_frame/cpp");
BENCHMARK_CAPTURE(run_frames, file, scout_from_file)->Name("scxml_frame/file");

/// An enemy that walks up and down, past a player who stands still.
struct Guard {
    float position = 0;
    float heading = 1;
    float health = 100;
    std::uint32_t swings = 0;

    [[nodiscard]] bool within(float range) const { return position < range; }
    [[nodiscard]] bool sees() const { return within(8); }
    void swing() { ++swings; }
    void walk(float dt) {
        position += 6 * heading * dt;
        if (position > 40) heading = -1;
        if (position < 0) heading = 1;
    }
};

/// As a programmer would write it, with polled transitions and no `immediately()`.
stance::Chart<Guard> guard_in_cpp() {
    stance::Builder<Guard> b;
    const auto patrol = b.state("Patrol").on_stay<&Guard::walk>();
    const auto rest = b.state("Rest");
    const auto fight = b.state("Fight").on_enter<&Guard::swing>().on_stay<&Guard::walk>();
    const auto flee = b.state("Flee");
    patrol.to(fight).when<&Guard::sees>();
    patrol.to(rest).after(3);
    rest.to(patrol).after(1);
    fight.to(flee).when([](const Guard& guard) { return guard.health < 30; });
    fight.to(patrol).when([](const Guard& guard) { return !guard.sees(); });
    return b.build();
}

/// `sees` and `hurt` are the conds.
stance::Chart<Guard> guard_from_file(const std::string& sees, const std::string& hurt) {
    stance::Vocabulary<Guard> words;
    words.guard<&Guard::sees>("sees").guard("hurt", [](const Guard& guard) { return guard.health < 30; });
    words.guard<&Guard::within>("within").value<&Guard::health>("health").action<&Guard::swing>("swing");
    words.activity("walk", [](stance::StateRef<Guard> state) { state.on_stay<&Guard::walk>(); });
    const std::string file = R"(<scxml>
        <datamodel><data id="sight" expr="8"/></datamodel>
        <state id="Patrol">
          <invoke src="walk"/><onentry><send event="tired" delay="3s"/></onentry>
          <transition cond=")" +
                             sees + R"(" target="Fight"/><transition event="tired" target="Rest"/>
        </state>
        <state id="Rest"><onentry><send event="up" delay="1s"/></onentry><transition event="up" target="Patrol"/></state>
        <state id="Fight">
          <invoke src="walk"/><onentry><script>swing</script></onentry>
          <transition cond=")" +
                             hurt + R"(" target="Flee"/><transition cond="!)" + sees + R"(" target="Patrol"/>
        </state>
        <state id="Flee"/></scxml>)";
    return stance::read_scxml(file, words).chart();
}

void run_crowd(benchmark::State& state, stance::Chart<Guard> (*make_chart)()) {
    std::vector<Guard> guards(static_cast<std::size_t>(state.range()));
    stance::Crowd<Guard> crowd{make_chart()};
    std::uint32_t random = 1;
    for (Guard& guard : guards) {
        random = random * 1664525U + 1013904223U;
        guard.position = static_cast<float>(random >> 16U) * (40.0F / 65536);
        guard.heading = (random >> 15U & 1U) != 0 ? 1 : -1;
        crowd.add(guard);
    }
    for (int frame = 0; frame < 1200; ++frame) crowd.update(guards, 1.0F / 60);  // until their timers are spread out
    state.counters["fighting"] = static_cast<double>(crowd.count("Fight"));      // the same for each contender
    for ([[maybe_unused]] auto iteration : state) {
        crowd.update(guards, 1.0F / 60);
        benchmark::ClobberMemory();
    }
}

stance::Chart<Guard> guard_with_names() { return guard_from_file("sees", "hurt"); }
stance::Chart<Guard> guard_with_numbers() { return guard_from_file("within(sight)", "health &lt; 30"); }
stance::Chart<Guard> guard_with_sums() {
    return guard_from_file("within(sight * health / 100)", "health / 100 &lt; 0.3");
}

BENCHMARK_CAPTURE(run_crowd, cpp, guard_in_cpp)->Name("scxml_crowd/cpp")->Arg(10'000);
BENCHMARK_CAPTURE(run_crowd, names, guard_with_names)->Name("scxml_crowd/file")->Arg(10'000);
BENCHMARK_CAPTURE(run_crowd, numbers, guard_with_numbers)->Name("scxml_crowd/file_with_numbers")->Arg(10'000);
BENCHMARK_CAPTURE(run_crowd, sums, guard_with_sums)->Name("scxml_crowd/file_with_arithmetic")->Arg(10'000);

#ifdef STANCE_MORSE_FILE

/// Gives one copy of the decoder ids and events of its own. The game's events stay as they are.
void rename_all(pugi::xml_node node, const std::string& suffix) {
    for (const char* name : {"id", "initial", "target", "sendid", "event"}) {
        const std::string value = node.attribute(name).value();
        if (value.empty() || value.starts_with("device.") || value.starts_with("input.")) continue;
        node.attribute(name).set_value((value + suffix).c_str());
    }
    for (const pugi::xml_node child : node.children()) rename_all(child, suffix);
}

/// The Morse decoder as its editor saved it, or that many copies of its states and of the editor's comment.
std::string decoders(std::int64_t copies) {
    std::ostringstream text;
    if (copies == 1) {
        text << std::ifstream{STANCE_MORSE_FILE, std::ios::binary}.rdbuf();
        return text.str();
    }
    pugi::xml_document document;
    document.load_file(STANCE_MORSE_FILE, pugi::parse_default | pugi::parse_comments);
    pugi::xml_node root = document.child("scxml");
    for (std::int64_t copy = 1; copy < copies; ++copy) {
        rename_all(root.append_copy(root.first_child()), "_" + std::to_string(copy));
        document.append_copy(document.last_child());
    }
    document.save(text);
    return text.str();
}

void parse_xml(benchmark::State& state) {
    const std::string text = decoders(state.range());
    for ([[maybe_unused]] auto iteration : state) {
        pugi::xml_document document;
        if (!document.load_buffer(text.data(), text.size())) state.SkipWithError("the XML was refused");
    }
}

void load_chart(benchmark::State& state) {
    const std::string text = decoders(state.range());
    const stance::Vocabulary<Scout> words = make_vocabulary();
    for ([[maybe_unused]] auto iteration : state) {
        if (!stance::read_scxml(text, words)) state.SkipWithError("the file was refused");
    }
    state.counters["states"] = static_cast<double>(stance::read_scxml(text, words).chart().state_count());
}

BENCHMARK(parse_xml)->Name("scxml_load/xml_alone")->Arg(1)->Arg(10);
BENCHMARK(load_chart)->Name("scxml_load/read_scxml")->Arg(1)->Arg(10);

#endif

}  // namespace
