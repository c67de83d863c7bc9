// The cond parser, against random expressions whose values are known, and against random damage.
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

Result read_cond(const std::string& cond) {
    std::string escaped;
    for (const char letter : cond)
        escaped += letter == '&' ? "&amp;" : letter == '"' ? "&quot;" : std::string(1, letter);
    return read_body(R"(<state id="Here"><transition event="go" cond=")" + escaped +
                     R"("/></state><state id="There"/>)");
}

struct Expression {
    std::string text;
    unsigned table;  ///< bit n is its value when a, b and c are the bits of n
    int tightness;   ///< 0 for ||, 1 for &&, 2 for the rest
};

Expression random_expression(std::mt19937& random, int depth) {
    static const std::vector<Expression> atoms{
        {"a", 0xAA, 2},          {"b()", 0xCC, 2},          {"c", 0xF0, 2},       {"true", 0xFF, 2}, {"false", 0x00, 2},
        {"In('Here')", 0xFF, 2}, {"In( \"There\" )", 0, 2}, {"In(Here)", 0xFF, 2}};
    if (depth == 0) return atoms[random() % 2 == 0 ? random() % 3 : random() % atoms.size()];
    const auto operand = [&](int tightness) {
        Expression inner = random_expression(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
        if (inner.tightness < tightness || random() % 8 == 0) inner.text = "(" + inner.text + ")";
        if (random() % 2 == 0) inner.text = " " + inner.text + "\n";
        return inner;
    };
    const int tightness = static_cast<int>(random() % 3);
    const Expression left = operand(tightness);
    if (tightness == 2) return {"!" + left.text, ~left.table & 0xFFU, 2};
    const Expression right = operand(tightness);
    if (tightness == 1) return {left.text + "&&" + right.text, left.table & right.table, 1};
    return {left.text + "||" + right.text, left.table | right.table, 0};
}

}  // namespace

TEST_CASE("a random cond has the truth table that it was made with") {
    std::mt19937 random{1};
    for (int round = 0; round < 400; ++round) {
        const Expression expression = random_expression(random, 6);
        INFO(expression.text);
        Game game{read_cond(expression.text)};
        unsigned table = 0;
        for (unsigned bits = 0; bits < 8; ++bits) {
            game.actor = {"", (bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
            table |= (game.fsm.send(game.actor, Cue::go) ? 1U : 0U) << bits;
        }
        REQUIRE(table == expression.table);
    }
}

TEST_CASE("a damaged cond is read or refused, and nothing worse") {
    std::mt19937 random{2};
    const std::string letters = "()!&|'\"\\ aI.=\xFF";
    int refused = 0;
    constexpr int rounds = 600;
    for (int round = 0; round < rounds; ++round) {
        std::string text = random_expression(random, 4).text;
        text.replace(random() % text.size(), random() % 3, random() % 2, letters[random() % letters.size()]);
        INFO(text);
        const Result result = read_cond(text);
        REQUIRE(static_cast<bool>(result) == result.problems().empty());
        if (result) Game{result}.send(Cue::go);
        refused += result ? 0 : 1;
    }
    CHECK(refused > rounds / 4);
    CHECK(refused < rounds);
}

TEST_CASE("a wrong cond says what it has and what it needs") {
    const auto says = [](const std::string& cond, const std::string& fault) {
        const Result result = read_cond(cond);
        INFO(problems_of(result));
        CHECK(result.problems().size() == 1);
        CHECK(support::mentions(problems_of(result), fault));
    };
    says("health > 3", R"(has "> 3" where it needs && or ||)");
    says("a and b", R"(has "and b" where it needs && or ||)");
    says("a & b", R"(has "& b" where)");
    says("a ||", "ends where it needs a guard's name");
    says("(a", "ends where it needs &&, || or )");
    says("a(1)", R"-(has "(1)" where)-");
    says("In('Here)", "needs a state's id");
    says("!In('Hear')", R"(no state has the id "Hear". )");
    says("a || In('here')", R"(Did you mean "Here"?)");
    says(std::string(100'000, '('), "has brackets more than 100 deep");
    CHECK(read_cond(std::string(100, '(') + "a" + std::string(100, ')')));
    CHECK(read_cond(std::string(100'000, '!') + "a"));
}
