// Expressions, against random ones whose values are known, and against random damage.
#include <cmath>
#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

Result read_cond(const std::string& cond) {
    return read_body(R"(<state id="Here"><transition event="go" cond=")" + escaped(cond) +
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

/// What a <log> shows of an expression, in which x is a variable, k a constant, and both are 7.
std::string shown(const std::string& expression) {
    const Result result = read_body(R"(<datamodel><data id="x" expr="0"/><data id="k" expr="7"/></datamodel><state>
        <onentry><assign location="x" expr="7"/><log expr=")" +
                                    escaped(expression) + R"("/></onentry></state>)");
    const std::string diary = Game{result}.diary();
    return result.warnings().empty() ? diary.substr(0, diary.size() - 1) : "refused";
}

struct Sum {
    std::string text;
    double value;
    int precedence;  ///< 6 for a term
};

/// Written with no more brackets than ECMAScript needs, so that a wrong precedence gives a wrong value.
Sum random_sum(std::mt19937& random, int depth) {
    static const std::vector<Sum> terms{
        {"0", 0, 6},    {"1", 1, 6},        {"2.5", 2.5, 6},     {"x", 7, 6}, {"k", 7, 6},
        {"true", 1, 6}, {"health", 100, 6}, {"distance", 20, 6}, {"a", 0, 6}, {"closer(k * 3)", 1, 6}};
    if (depth == 0) return terms[random() % terms.size()];
    const auto truthy = [](double value) { return value != 0 && !std::isnan(value); };
    struct Rule {
        const char* token;
        int precedence;
        std::function<double(double, double)> apply;
    };
    static const std::vector<Rule> rules{{"||", 0, [=](double x, double y) { return truthy(x) ? x : y; }},
                                         {"&&", 1, [=](double x, double y) { return truthy(x) ? y : x; }},
                                         {"==", 2, std::equal_to<>{}},
                                         {"!=", 2, std::not_equal_to<>{}},
                                         {"<", 3, std::less<>{}},
                                         {"<=", 3, std::less_equal<>{}},
                                         {">", 3, std::greater<>{}},
                                         {">=", 3, std::greater_equal<>{}},
                                         {"+", 4, std::plus<>{}},
                                         {"-", 4, std::minus<>{}},
                                         {"*", 5, std::multiplies<>{}},
                                         {"/", 5, std::divides<>{}},
                                         {"%", 5, [](double x, double y) { return std::fmod(x, y); }},
                                         {"-", 6, [](double, double y) { return -y; }},
                                         {"!", 6, [=](double, double y) { return truthy(y) ? 0 : 1; }}};
    const Rule& rule = rules[random() % rules.size()];
    const auto operand = [&](int precedence) {
        Sum inner = random_sum(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
        if (inner.precedence < precedence) inner.text = "(" + inner.text + ")";
        return inner;
    };
    const Sum left = rule.precedence == 6 ? Sum{"", 0, 6} : operand(rule.precedence);
    const Sum right = operand(rule.precedence == 6 ? 6 : rule.precedence + 1);
    return {left.text + " " + rule.token + " " + right.text, rule.apply(left.value, right.value), rule.precedence};
}

}  // namespace

TEST_CASE("an expression means what it means in ECMAScript") {
    const std::pair<std::string, std::string> cases[] = {{"1 + 2 * N", "15"},
                                                         {"N - 2 - 3", "2"},
                                                         {"N / 2", "3.5"},
                                                         {"-N % 4", "-3"},
                                                         {"N % 2.5", "2"},
                                                         {"N / 0", "Infinity"},
                                                         {"-N / 0", "-Infinity"},
                                                         {"N % 0", "NaN"},
                                                         {"!(N % 0)", "true"},
                                                         {"N % 0 == N % 0", "false"},
                                                         {"N * -0", "0"},
                                                         {"1 / (N * -0)", "-Infinity"},
                                                         {"N - -1", "8"},
                                                         {"+!N", "0"},
                                                         {"true + N", "8"},
                                                         {"9 > N > 5", "false"},
                                                         {"N > 1 == 1", "true"},
                                                         {"N > 1 === 1", "false"},
                                                         {"N > 1 !== 1", "true"},
                                                         {"N === 7", "true"},
                                                         {"N !== 7", "false"},
                                                         {"N > 1 === true", "true"},
                                                         {"0 || N", "7"},
                                                         {"N && 3", "3"},
                                                         {"+(N > 9 && 3)", "0"},
                                                         {"N > 9 && 3 || 4", "4"},
                                                         {".5 + 5. + 1e1 + 25E-2 + N", "22.75"},
                                                         {"--N", "refused"},
                                                         {"N++", "refused"},
                                                         {"N--1", "refused"},
                                                         {"N ** 2", "refused"},
                                                         {"010 + N", "refused"},
                                                         {"0x10 + N", "refused"},
                                                         {"N = 1", "refused"},
                                                         {"N ? 1 : 2", "refused"},
                                                         {"N + 'a'", "refused"},
                                                         {"N, 1", "refused"},
                                                         {"N << 1", "refused"},
                                                         {"N | 1", "refused"},
                                                         {"1e + N", "refused"},
                                                         {"N()", "refused"},
                                                         {"Math.abs(N)", "refused"},
                                                         {"(a || N) === 1", "refused"}};
    for (const auto& [pattern, value] : cases) {
        for (const char name : {'x', 'k'}) {
            std::string expression = pattern;
            for (char& letter : expression) letter = letter == 'N' ? name : letter;
            INFO(expression);
            CHECK(shown(expression) == value);
        }
    }
}

TEST_CASE("a random expression has the value that it was made with, as a number and as a cond") {
    std::mt19937 random{4};
    double heard = 0;
    Words words = usual_words();
    words.action("hear", [&](double value) { heard = value; });
    for (int round = 0; round < 600; ++round) {
        const Sum sum = random_sum(random, 1 + round % 7);
        INFO(sum.text);
        Game game{read_body(R"(<datamodel><data id="x" expr="0"/><data id="k" expr="7"/></datamodel><state>
            <onentry><assign location="x" expr="7"/><script>hear(+()" +
                                escaped(sum.text) + R"-())</script></onentry>
            <transition event="go" cond=")-" +
                                escaped(sum.text) + R"("/></state>)",
                            words)};
        REQUIRE((heard == sum.value || (std::isnan(heard) && std::isnan(sum.value))));
        REQUIRE(game.fsm.send(game.actor, Cue::go) == (sum.value != 0 && !std::isnan(sum.value)));
    }
}

TEST_CASE("a value that is compared with a constant gives what the same comparison gives in a formula") {
    for (const std::string joint : {"<", "<=", ">", ">=", "==", "!=", "===", "!=="}) {
        for (const std::string& test :
             {"health" + joint + "30", "30" + joint + "health", "a" + joint + "true", "a" + joint + "2"}) {
            for (const std::string sign : {"", "!"}) {
                const std::string cond = sign.empty() ? test : "!(" + test + ")";
                Game direct{read_cond(cond)};
                Game formula{read_cond(cond + " || false")};
                for (const double health : {29.0, 30.0, 31.0, std::nan("")}) {
                    CAPTURE(test, sign, health);
                    Actor actor{"", health > 30, false, false, health};
                    CHECK(direct.fsm.send(actor, Cue::go) == formula.fsm.send(actor, Cue::go));
                }
            }
        }
    }
}

TEST_CASE("a value that stands alone in a cond is false if it is 0 or NaN") {
    for (const double health : {0.0, std::nan(""), -1.0}) {
        Actor actor{"", false, false, false, health};
        CHECK(Game{read_cond("health")}.fsm.send(actor, Cue::go) == (health == -1));
        CHECK(Game{read_cond("!health")}.fsm.send(actor, Cue::go) == (health != -1));
    }
}

TEST_CASE("&& and || do not ask their right side when the left decides") {
    Words words = usual_words();
    words.guard("boom", []() -> bool { throw 0; });
    Game game{read_body(R"-(<state><transition event="go" cond="!(a &amp;&amp; boom) || boom"/></state>)-", words)};
    CHECK(game.fsm.send(game.actor, Cue::go));
}

TEST_CASE("a damaged expression is read or refused wherever it stands, and nothing worse") {
    std::mt19937 random{5};
    const std::string letters = "(),'\\-+.e09=<% x";
    for (int round = 0; round < 200; ++round) {
        std::string text = random_sum(random, 4).text;
        text.replace(random() % text.size(), random() % 3, random() % 2, letters[random() % letters.size()]);
        INFO(text);
        REQUIRE_NOTHROW(read_anything(text));
    }
}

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
    says("health = 3", R"(has "= 3" where it needs an operator)");
    says("a and b", R"(has "and b" where it needs an operator)");
    says("a & b", R"(has "& b" where)");
    says("a ||", "ends where it needs a name or a number");
    says("(a", "ends where it needs an operator or )");
    says("closer(1 2)", "where it needs a comma or )");
    says("health == 'full'", R"(the text "full" stands where a number or a boolean must)");
    says("helth < 3", R"(Did you mean "health"?)");
    says("In('Here)", "needs a state's id");
    says("!In('Hear')", R"(no state has the id "Hear". )");
    says("a || In('here')", R"(Did you mean "Here"?)");
    says(std::string(100'000, '('), "has brackets more than 100 deep");
    CHECK(read_cond(std::string(100, '(') + "a" + std::string(100, ')')));
    CHECK(read_cond(std::string(100'000, '!') + "a"));
    std::string calls;
    std::string sum = "0";
    for (int term = 0; term < 20'000; ++term) {
        calls += "closer(";
        sum += "+a";
    }
    says(calls, "has brackets more than 100 deep");
    CHECK(Game{read_cond(sum)}.send(Cue::go).where() == "Here");
}
