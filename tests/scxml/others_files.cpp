// Files that other people wrote, from the folder of cases.
#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const fs::path cases = fs::path{STANCE_CASES_DIR} / "scxml";

std::string bytes_of(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{cases / path, std::ios::binary}.rdbuf();
    return bytes.str();
}

Names sorted_words(const std::string& text) {
    std::istringstream in{text};
    Names words;
    for (std::string word; in >> word;) words.push_back(word);
    std::sort(words.begin(), words.end());
    return words;
}

/// The game's side of a file: each name is bound to its place in the list.
struct Inputs {
    enum class Input {};

    [[nodiscard]] Input operator[](const std::string& name) const {
        return static_cast<Input>(std::find(names.begin(), names.end(), name) - names.begin());
    }

    [[nodiscard]] Result read(const fs::path& path) const {
        Words words;
        for (const std::string& name : names) words.event(name, (*this)[name]);
        words.on_send([](Actor& actor, std::string_view event) { actor.diary += std::string{event} + " "; });
        words.on_log([](Actor& actor, std::string_view text) { actor.diary += std::string{text} + " "; });
        return read_file(bytes_of(path), words);
    }

    /// A file may also wait for events that nothing sends, and a game would have to name those too.
    Result read_with_unsent(const fs::path& path) {
        const std::string unknown = "nothing sends the event \"";
        for (const stance::ScxmlProblem& problem : read(path).problems()) {
            if (!problem.message.starts_with(unknown)) continue;
            const std::string rest = problem.message.substr(unknown.size());
            names.push_back(rest.substr(0, rest.find('"')));
        }
        return read(path);
    }

    Names names;
};

/// One line of a script of the SCXML Test Framework. The first has no event.
struct Expectation {
    double wait = 0;
    std::string event;
    Names leaves;
};

/// These scripts are regular enough to be read as a list of words.
std::vector<Expectation> read_script(std::string json) {
    json = json.substr(0, json.find("\"legacySemantics\""));
    for (char& letter : json) letter = support::mentions("{}[:,\"", {&letter, 1}) ? ' ' : letter;
    std::istringstream in{json};
    std::vector<Expectation> script(1);
    for (std::string word; in >> word;) {
        if (word == "after") in >> script.back().wait;
        if (word == "name") in >> script.back().event;
        if (!word.ends_with("Configuration")) continue;
        std::getline(in, word, ']');
        script.back().leaves = sorted_words(word);
        script.emplace_back();
    }
    script.pop_back();
    return script;
}

}  // namespace

TEST_CASE("the SCXML Test Framework's charts give their published states") {
    int charts = 0;
    for (const auto& entry : fs::recursive_directory_iterator{cases / "framework"}) {
        if (entry.path().extension() != ".scxml") continue;
        ++charts;
        const std::string name = (entry.path().parent_path().filename() / entry.path().stem()).generic_string();
        INFO(name);
        const std::vector<Expectation> script =
            read_script(bytes_of(fs::path{entry.path()}.replace_extension(".json")));
        REQUIRE(!script.empty());
        Inputs inputs;
        for (std::size_t at = 1; at < script.size(); ++at) inputs.names.push_back(script[at].event);
        const Result result = inputs.read_with_unsent(entry.path());
        REQUIRE(problems_of(result).empty());
        Game game{result};
        for (const Expectation& step : script) {
            if (step.wait > 0) game.wait(step.wait / 1000);
            if (!step.event.empty()) game.send(inputs[step.event]);
            CHECK(sorted_words(game.where()) == step.leaves);
        }
    }
    CHECK(charts == 96);
}

TEST_CASE("each of the W3C's tests that loads ends in pass") {
    // These have no state "pass". They are for a person to watch.
    const Names manual{"test307", "test415"};
    Names passed;
    Names others;
    int tests = 0;
    for (const auto& entry : fs::directory_iterator{cases / "w3c"}) {
        if (entry.path().extension() != ".scxml") continue;
        ++tests;
        const Result result = Inputs{}.read_with_unsent(entry.path());
        if (!result) continue;
        (Game{result}.wait_frames(400, 0.1).where() == "pass" ? passed : others)
            .push_back(entry.path().stem().string());
    }
    std::sort(others.begin(), others.end());
    CHECK(tests == 206);
    CHECK(others == manual);
    CHECK(passed.size() >= 45);
}

TEST_CASE("what Qt Creator saves loads, with a warning for each unfinished arrow") {
    Words words = usual_words();
    words.guard("sees_player", &Actor::a).guard("in_reach", &Actor::b).event("noise", Cue::go);
    words.action("sheathe_sword", [] {}).action("swing", [] {});
    const auto read = [&](const char* name) { return read_file(bytes_of(fs::path{"qt_creator"} / name), words); };
    const Result fresh = read("default_arrows.scxml");
    CHECK(Game{fresh}.wait(1).where() == "State_1");
    CHECK(support::mentions(warnings_of(fresh), "6: this arrow is unfinished"));
    CHECK(support::mentions(warnings_of(fresh), "10: this arrow is unfinished"));

    const Result nested = read("initial_and_history_arrows.scxml");
    Game game{nested};
    game.actor.a = true;
    CHECK(game.wait(1).where() == "State_4");
    CHECK(!support::mentions(warnings_of(nested), "unfinished"));
    CHECK(Game{read("sentry_saved_again.scxml")}.wait(4).where() == "Rest");
}

TEST_CASE("each file that was once misread does what it says that it expects") {
    const Inputs inputs{{"hit", "die", "resume", "finish"}};
    const auto path = [](const std::string& name) { return "../faults/scxml/" + name + ".scxml"; };
    const auto play = [&](const std::string& name) { return Game{inputs.read(path(name))}; };
    CHECK(play("cancel_of_unknown_id").wait(1).where() == "Go");
    Game angry = play("cancel_then_send");
    CHECK(angry.wait(1.5).send(inputs["hit"]).wait(1.5).where() == "Angry");
    CHECK(angry.wait(0.5).where() == "Calm");
    CHECK(play("final_onexit").send(inputs["die"]).diary() == "drop_loot ");
    CHECK(play("initial_action_hides_child").where() == "Aim Stand");
    CHECK(play("parallel_history_default").send(inputs["resume"]).where() == "Walk Aim");
    CHECK(play("send_before_completion").send(inputs["finish"]).where() == "Victory");
    for (const int rate : {1, 20, 60, 144}) {
        CHECK(play("later_timer_wins").wait_frames(2 * rate, 1.0 / rate).where() == "Enraged");
        const Names heard = sorted_words(play("repeat_drifts").wait_frames(6 * rate, 1.0 / rate).diary());
        CHECK(std::count(heard.begin(), heard.end(), "shot") == 51);
    }
    Game thrower = play("send_to_the_game_is_lost");
    CHECK(thrower.wait_frames(179).diary().empty());
    CHECK(thrower.wait_frames(1).diary() == "explode ");
    CHECK(support::mentions(problems_of(inputs.read(path("custom_action"))), "3: <game:play_sound>"));
    CHECK(support::mentions(problems_of(inputs.read(path("windows_1252"))), "windows-1252"));
    CHECK(support::mentions(problems_of(inputs.read(path("xinclude"))), "3: <xi:include>"));
}

TEST_CASE("Qt's traffic light cycles on time, and blinks when it is smashed") {
    const Inputs inputs{{"smash", "repair"}};
    Game game{inputs.read("drawn/traffic_light.scxml")};
    const auto changes_in = [&](int frames) {
        std::string changes;
        for (int frame = 1; frame <= frames; ++frame) {
            const std::string before = game.where();
            if (game.wait(1.0F / 60).where() != before) changes += std::to_string(frame) + " " + game.where() + ", ";
        }
        return changes;
    };
    for (int cycle = 0; cycle < 3; ++cycle) {
        CHECK(changes_in(480) == "60 red, 240 redGoingGreen, 300 green, 480 greenGoingRed, ");
    }
    game.wait(0.5).send(inputs["smash"]);
    CHECK(changes_in(150) == "60 unblinking, 120 blinking, ");
    CHECK(game.send(inputs["repair"]).where() == "greenGoingRed");
}

TEST_CASE("the Morse decoder turns key presses into letters") {
    const Inputs inputs{{"device.press", "device.release", "input.restart"}};
    const auto key = [&](const char* file, const std::string& code) {
        Game game{inputs.read(file)};
        for (const char mark : code) {
            if (mark != ' ') game.send(inputs["device.press"]);
            game.wait_frames(mark == '.' ? 17 : 18);  // 300 ms is 18 frames
            if (mark != ' ') game.send(inputs["device.release"]);
            game.wait_frames(5);
        }
        return game.diary();
    };
    std::istringstream sent{key("drawn/morse.scxml", "... - .- - . -.-. .... .- .-. - ..--- --..-- ")};
    std::string letters;
    for (std::string event; sent >> event;) {
        if (event.starts_with("out.")) letters += static_cast<char>(std::stoi(event.substr(4), nullptr, 16));
    }
    CHECK(letters == "statechart2,");
    CHECK(key("drawn/morse_key.scxml", ".- ") == "dot dash-timeout dash short_pause_timeout short_pause ");
}

TEST_CASE("Qt's FTP client is refused at its eventexpr") {
    Inputs inputs{{"reply.1xx", "reply.2xx", "reply.3xx", "reply.4xx", "reply.5xx"}};
    for (const std::string& command : sorted_words("DELE CWD CDUP HELP NOOP QUIT SYST STAT RMD MKD PWD PORT APPE LIST "
                                                   "NLST REIN RETR STOR STOU USER PASS")) {
        inputs.names.push_back("cmd." + command);
    }
    const Result result = inputs.read("drawn/ftp_client.scxml");
    REQUIRE(result.problems().size() == 2);
    CHECK(result.problems()[0].line == 30);
    CHECK(support::mentions(result.problems()[0].message, "eventexpr"));
    CHECK(support::mentions(result.problems()[1].message, "<param>"));
}
