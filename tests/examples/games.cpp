#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <string>

#include "run.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace examples;
using support::mentions;

TEST_CASE("the enemy sleeps when it finds only the bed") {
    CHECK(play("enemy wait 9").lines() == Lines{"[  0.00s] Searching: looks for the player, or else a bed",
                                                "[  4.20s] Sleeping: found the bed at (22.0, 4.0)",
                                                "[  8.20s] Wakes up",
                                                "[  8.20s] Searching: looks for the player, or else a bed"});
}

TEST_CASE("the enemy prefers the player to a bed found in the same frame, and kills once in range") {
    const Outcome outcome = play("enemy player 22 4 wait 5");
    CHECK(outcome.lines("Chasing") == Lines{"[  4.20s] Chasing: saw the player at (22.0, 4.0)"});
    CHECK(outcome.lines("Killing") == Lines{"[  4.80s] Killing: the player is dead"});
    CHECK(outcome.lines("Sleeping").empty());
}

TEST_CASE("the enemy loses a player who hides") {
    const Outcome outcome = play("enemy player 9 2 hide wait 2");
    CHECK(outcome.lines("Lost") == Lines{"[  0.03s] Lost the player"});
    CHECK(outcome.lines("Killing").empty());
}

TEST_CASE("the timer cycle goes round, staying in the frame of entry, and its timer restarts") {
    CHECK(play("timer_cycle wait 3 c a wait 3").lines() ==
          Lines{"[  0.00s] Enter A", "[  0.02s] Stay A", "[  3.00s] Exit A", "[  3.00s] Enter B", "[  3.00s] Stay B",
                "[  3.02s] Exit B", "[  3.02s] Enter C", "[  3.02s] Stay C", "[  3.03s] Exit C", "[  3.03s] Enter A",
                "[  3.03s] Stay A", "[  6.03s] Exit A", "[  6.03s] Enter B", "[  6.03s] Stay B"});
}

TEST_CASE("the timer cycle forgets a key pressed in the wrong state") {
    CHECK(play("timer_cycle c wait 4 a c wait 1").lines("Enter") ==
          Lines{"[  0.00s] Enter A", "[  3.00s] Enter B", "[  4.05s] Enter C"});
}

TEST_CASE("character_movement prints one line after each command") {
    CHECK(play("character_movement move left sprint wait 4 move -1 2 crouch move 0 0").lines() ==
          Lines{"[  0.00s] Standing/Moving     speed 4.0  energy 100.0  fatigued no",
                "[  0.00s] Standing/Sprinting  speed 8.0  energy 100.0  fatigued no",
                "[  4.00s] Standing/Moving     speed 4.0  energy 0.0  fatigued yes",
                "[  4.00s] Standing/Moving     speed 4.0  energy 0.0  fatigued yes",
                "[  4.00s] Crouching/Moving    speed 2.0  energy 0.0  fatigued yes",
                "[  4.00s] Crouching/Idle      speed 0.0  energy 0.0  fatigued yes"});
}

TEST_CASE("the fighter keeps a press through hitstop, and ignores one that comes after the window") {
    const Outcome early = play("fighter red wait 0.07 red wait 1");
    CHECK(early.lines("in hitstop").size() == 1);
    CHECK(early.lines("Cross") == Lines{"[  0.17s] Red: Cross, move 2 of the combo, health 100"});
    CHECK(play("fighter red wait 0.2 red wait 1").lines("Cross").empty());
}

TEST_CASE("the fighter's peers differ while a press is on its way, and agree after the rollback") {
    const Lines checks = play("fighter lag 10 blue check wait 0.2 check").lines("Checksums");
    REQUIRE(checks.size() == 2);
    CHECK(mentions(checks[0], "differ"));
    CHECK(mentions(checks[1], "agree"));
}

TEST_CASE("the menu brings the player back to where they were") {
    const auto last_line = [](const std::string& buttons) { return play("menu " + buttons).lines().back(); };
    CHECK(mentions(last_line("options video advanced close options"), "Options/Video/Advanced"));
    CHECK(mentions(last_line("options video advanced back back video"), "Options/Video/Basic"));
    CHECK(mentions(last_line("options audio close"), "Main/Title"));
    CHECK(mentions(last_line("play wait 2 pause options wait 5 back"), "Main/Game/Paused, 2.0 s played"));
    CHECK(mentions(last_line("play options"), "There is no options button here"));
    CHECK(mentions(last_line("play pause quit quit"), "Closed"));
}

TEST_CASE("the boss plays its combo, and a stun resumes both regions where they were") {
    CHECK(play("boss wait 4").lines("attack") ==
          Lines{"[  2.00s]   attack 1: jab", "[  2.50s]   attack 2: sweep", "[  3.00s]   attack 3: slam"});
    CHECK(play("boss wait 3.2 stun wait 2").lines("5.20s") == Lines{"[  5.20s] The stun ends", "[  5.20s] Phase: Duel",
                                                                    "[  5.20s]   charges",
                                                                    "[  5.20s]   attack 3: slam"});
}

TEST_CASE("a boss phase ends only when both of its regions have") {
    const Outcome outcome = play("boss wait 2.2 hit 40 wait 2");
    CHECK(outcome.lines("withdraws") == Lines{"[  2.22s]   withdraws"});
    CHECK(outcome.lines("Fury") == Lines{"[  3.52s] Phase: Fury"});
}

TEST_CASE("a boss defeated while stunned stays defeated") {
    CHECK(play("boss stun hit 500 stun wait 5 status").lines().back() == "[  5.00s] Health 0, Defeated");
}

TEST_CASE("a saved fight carries on in another run, timers and history too") {
    const Folder folder;
    const std::string rest = " wait 6 hit 50 wait 4 status";
    const std::string straight = folder.play("boss wait 2.7 hit stun wait 0.5 save \"My Fight.sav\"" + rest).output;
    const std::string resumed = folder.play("boss load \"My Fight.sav\"" + rest).output;
    const std::string same_from = "My Fight.sav. Health 90, Stunned";
    CHECK(resumed.substr(resumed.find(same_from)) == straight.substr(straight.find(same_from)));
    CHECK(mentions(resumed, "[  4.70s]   attack 2: sweep"));
}

TEST_CASE("a rewound fight plays out again exactly, as far back as there is a past") {
    CHECK(play("boss wait 2.2 hit wait 1 hit 80 wait 1 rewind 2 wait 1").lines("Rewound") ==
          Lines{"[  2.20s] Rewound 2.0 s. Health 90, Fight/Duel/Movement/Circling, Fight/Duel/Weapon/Attacking"});
    CHECK(play("boss wait 3 rewind 0.8 wait 0.8").lines("sweep") ==
          Lines{"[  2.50s]   attack 2: sweep", "[  2.50s]   attack 2: sweep"});
    CHECK(mentions(play("boss wait 1 hit 100 rewind 9").output, "[  0.00s] Rewound 1.0 s. Health 100"));
    CHECK(mentions(play("boss wait 70 rewind 100").output, "[ 10.00s] Rewound 60.0 s"));
    CHECK(mentions(play("boss rewind 1").output, "Rewound 0.0 s"));
}

TEST_CASE("a patch mid-fight keeps the timers, and older saves still load") {
    const Folder folder;
    const Outcome patched = folder.play("boss --trace t.json wait 1.5 save old reload save new wait 1 rewind 2 status");
    CHECK(mentions(patched.output, "Patched. Health 100, Fight/Duel/Movement/Prowling"));
    CHECK(patched.lines("roars") == Lines{"[  2.00s]   roars"});
    CHECK(mentions(patched.lines().back(), "Circling"));
    CHECK(folder.play("boss reload load old wait 1").lines("roars") == Lines{"[  2.00s]   roars"});
    CHECK(mentions(play("boss stun reload wait 1").output, "[  1.00s] The stun ends"));

    const Outcome too_new = folder.run("boss load new");
    CHECK_FALSE(too_new.succeeded);
    CHECK(mentions(too_new.errors, "Fight/Duel/Movement/"));
}

TEST_CASE("a missing or damaged save is refused by name") {
    const Folder folder;
    folder.play("boss wait 1 save good");
    std::string flipped = folder.read("good");
    flipped[flipped.size() / 2] ^= 1;
    folder.write("flipped", flipped);
    folder.write("cut", folder.read("good").substr(0, 40));
    folder.write("empty", "");
    for (const std::string file : {"flipped", "cut", "empty", "missing"}) {
        const Outcome outcome = folder.run("boss load " + file);
        CHECK_FALSE(outcome.succeeded);
        CHECK(mentions(outcome.errors, '"' + file + "\": "));
    }
}

#ifdef __linux__
TEST_CASE("a save to a full disk is an error") {
    const Outcome outcome = Folder{}.run("boss save /dev/full");
    CHECK_FALSE(outcome.succeeded);
    CHECK(mentions(outcome.errors, "cannot write \"/dev/full\": No space left"));
}
#endif

TEST_CASE("soldiers share one Patrol, answer the squad's alarm, and each carries on from its own waypoint") {
    const Outcome outcome = play("creatures wait 3 alarm 7 5 wait 5");
    CHECK(outcome.lines("nearest") == Lines{"[  0.00s] Soldier 1 finds the nearest waypoint, 0",
                                            "[  0.00s] Soldier 2 finds the nearest waypoint, 1",
                                            "[  0.00s] Soldier 3 finds the nearest waypoint, 2"});
    CHECK(outcome.lines("threat") == Lines{"[  3.02s] Soldier 1 heads for the threat at (7.0, 5.0)",
                                           "[  3.02s] Soldier 2 heads for the threat at (7.0, 5.0)",
                                           "[  3.02s] Soldier 3 heads for the threat at (7.0, 5.0)"});
    CHECK(outcome.lines("carries on") == Lines{"[  6.75s] Soldier 1 carries on to waypoint 1",
                                               "[  6.75s] Soldier 2 carries on to waypoint 2",
                                               "[  6.75s] Soldier 3 carries on to waypoint 3"});
}

TEST_CASE("each species has its own way out of combat") {
    const Outcome outcome = play("creatures intruder 22 2 wait 0.1");
    CHECK(outcome.lines("vibration") == Lines{"[  0.02s] Spider 1 feels a vibration"});
    CHECK(outcome.lines("ambush") == Lines{"[  0.02s] Rabbit 1 springs its ambush"});
    CHECK(outcome.lines("hunts") == Lines{"[  0.02s] Wolf 1 hunts Rabbit 1"});
}

TEST_CASE("a trap is triggered, sprung and armed again, though its vector grows meanwhile") {
    CHECK(play("trap walker lay 500 wait 3 walker").lines("Trap 0") ==
          Lines{"[  0.00s] Trap 0: Armed", "[  0.02s] Trap 0: Triggered", "[  0.52s] Trap 0: Sprung",
                "[  2.52s] Trap 0: Armed", "[  3.05s] Trap 0: Triggered"});
}

TEST_CASE("listening traps spring as polling ones do, for one condition each") {
    // The second walker is on the first one's heels, so it only meets traps that have stopped listening.
    const Outcome outcome = play("trap walker walker wait 5");
    CHECK(outcome.lines("Listening") == Lines{"[  5.03s] Listening: 20 traps, 20 sprung, 20 conditions evaluated"});
    CHECK(outcome.lines("Polling") == Lines{"[  5.03s] Polling:   20 traps, 20 sprung, 3327 conditions evaluated"});
}

#ifdef STANCE_HAS_ECS_EXAMPLE
TEST_CASE("a machine that is a component keeps its state and timer while entities come and go") {
    // Plant 1 dies first, so the registry moves the machine of plant 2, then a seed, into its place.
    const Outcome outcome = play("ecs sow wait 1.5 sow frost wait 0.5 count sow wait 6 count");
    CHECK(outcome.lines("Plant 2 sprouts") == Lines{"[  2.50s] Plant 2 sprouts"});
    CHECK(outcome.lines("flowers").size() == 2);
    CHECK(outcome.lines("Plants") == Lines{"[  2.00s] Plants: 1", "[  8.00s] Plants: 0"});
}

TEST_CASE("a deer keeps its timer through a spell in the far crowd") {
    const Outcome outcome = play("herd spawn 5 5 wait 1 shout walk 30 5 wait 0.5 walk 8 5 wait 2");
    CHECK(outcome.lines("sight").size() == 2);
    CHECK(outcome.lines("calms") == Lines{"[  3.00s] Deer 1 calms down"});
}

TEST_CASE("a warning finds its deer in either crowd, after others have been destroyed") {
    // Deer 3 takes the index of deer 1. Deer 4 then warns it, it warns the far deer 2, and that one's mate is gone.
    const Outcome outcome = play("herd spawn 4 5 spawn 28 5 spawn 11 5 shoot spawn 2 5 walk 0 5 wait 0.2 shout count");
    CHECK(outcome.lines("bolts") ==
          Lines{"[  0.20s] Deer 4 bolts", "[  0.20s] Deer 3 bolts", "[  0.20s] Deer 2 bolts"});
    CHECK(outcome.lines("Near") == Lines{"[  0.20s] Near: 1, far: 2, fleeing: 3"});
}
#endif
