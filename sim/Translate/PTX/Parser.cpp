//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Parses PTX by recursive descent, after the ISA's chapter on syntax.
///
//===----------------------------------------------------------------------===//

#include "Translate/PTX/Parser.h"
#include "compat/ADT.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace tessera::sim::ptx {

namespace {

/// After the first problem the text seems to end, so that every loop does.
class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) { advance(); }

  Expected<std::vector<Statement>> statements();

private:
  void advance();
  StringRef take();
  bool consume(StringRef Wanted);
  void expect(StringRef Wanted);
  void fail(const Twine &Wanted);
  bool atName() const;

  Operand name();
  Operand literal();
  Operand constant(unsigned Precedence = 1);
  Operand scalar();
  Operand vector();
  Operand operand();
  std::string dotted();
  Statement registers(StringRef Type);
  Statement labelOrInstruction();

  StringRef Token, Rest;
  std::string Problem;
  unsigned Depth = 0;
};

} // namespace

static bool isInWord(char C) {
  return isAlnum(C) || StringRef("_$%.").contains(C);
}

static size_t lengthOfToken(StringRef Text) {
  if (Text.starts_with("<<") || Text.starts_with(">>"))
    return 2;
  if (Text.starts_with('"'))
    return std::min(Text.find('"', 1), Text.size() - 1) + 1;
  size_t End = 0;
  while (End < Text.size()) {
    StringRef Word = Text.take_front(End);
    bool IsExponent = (Text[End] == '+' || Text[End] == '-') && End &&
                      isDigit(Word.front()) &&
                      Word.ends_with_insensitive("e") &&
                      Word.drop_back().ltrim("0123456789.").empty();
    if (End && Text.substr(End).starts_with("::"))
      End += 2;
    else if (isInWord(Text[End]) || IsExponent)
      ++End;
    else
      break;
  }
  return std::max<size_t>(End, 1);
}

void Parser::advance() {
  for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*");)
    Rest =
        Rest.drop_front(2).split(Rest[1] == '/' ? "\n" : "*/").second.ltrim();
  Token = Rest.take_front(lengthOfToken(Rest));
  Rest = Rest.drop_front(Token.size());
}

StringRef Parser::take() {
  StringRef Taken = Token;
  advance();
  return Taken;
}

bool Parser::consume(StringRef Wanted) {
  return Token == Wanted && (advance(), true);
}

void Parser::expect(StringRef Wanted) {
  if (!consume(Wanted))
    fail("'" + Wanted + "'");
}

void Parser::fail(const Twine &Wanted) {
  if (Problem.empty())
    Problem = ("expected " + Wanted + " but found " +
               (Token.empty() ? "the end" : "'" + Token.str() + "'"))
                  .str();
  Token = Rest = {};
}

bool Parser::atName() const {
  return !Token.empty() && isInWord(Token[0]) && !isDigit(Token[0]) &&
         Token[0] != '.' && Token != "%";
}

Operand Parser::name() {
  if (!atName())
    fail("a name");
  return {Operand::Name, take()};
}

Operand Parser::literal() {
  Operand Result{Operand::Integer};
  StringRef Digits = Token;
  bool IsBad = false;
  if (Digits.size() == 10 && Digits.consume_front_insensitive("0f")) {
    Result.Is = Operand::Single;
    IsBad = Digits.getAsInteger(16, Result.Bits);
  } else if (Digits.size() == 18 && Digits.consume_front_insensitive("0d")) {
    Result.Is = Operand::Double;
    IsBad = Digits.getAsInteger(16, Result.Bits);
  } else if (Digits.rtrim("uU").getAsInteger(0, Result.Bits)) {
    double Value = 0;
    IsBad = Digits.find_first_of(".eE") == StringRef::npos ||
            Digits.getAsDouble(Value);
    Result = {Operand::Double, {}, bit_cast<uint64_t>(Value)};
  }
  if (IsBad)
    fail("an operand");
  advance();
  return Result;
}

static unsigned precedenceOf(StringRef Operator) {
  return compat::StringSwitch<unsigned>(Operator)
      .Case("|", 1)
      .Case("^", 2)
      .Case("&", 3)
      .Cases({"<<", ">>"}, 4)
      .Cases({"+", "-"}, 5)
      .Cases({"*", "/", "%"}, 6)
      .Default(0);
}

static uint64_t apply(char Operator, uint64_t X, uint64_t Y) {
  switch (Operator) {
  case '|':
    return X | Y;
  case '^':
    return X ^ Y;
  case '&':
    return X & Y;
  case '<':
    return X << Y % 64;
  case '>':
    return int64_t(X) >> Y % 64;
  case '+':
    return X + Y;
  case '-':
    return X - Y;
  case '*':
    return X * Y;
  case '/':
    return int64_t(Y) == -1 ? -X : int64_t(X) / int64_t(Y);
  default:
    return X % Y;
  }
}

Operand Parser::constant(unsigned Precedence) {
  constexpr unsigned MaxDepth = 256, Unary = 7;
  if (++Depth > MaxDepth)
    fail("a shallower expression");
  Operand Result;
  if (consume("(")) {
    Result = constant();
    expect(")");
  } else if (consume("+")) {
    Result = constant(Unary);
  } else if (consume("~")) {
    Result = constant(Unary);
    Result.Bits = ~Result.Bits;
  } else if (consume("-")) {
    Result = constant(Unary);
    Result.Bits = Result.Is == Operand::Integer  ? -Result.Bits
                  : Result.Is == Operand::Single ? Result.Bits ^ 1U << 31
                                                 : Result.Bits ^ 1ULL << 63;
  } else {
    Result = literal();
  }
  while (Result.Is == Operand::Integer && precedenceOf(Token) >= Precedence) {
    StringRef Operator = take();
    Operand Right = constant(precedenceOf(Operator) + 1);
    if (Right.Is != Operand::Integer ||
        (!Right.Bits && (Operator == "/" || Operator == "%")))
      fail("an integer, and no division by zero,");
    else
      Result.Bits = apply(Operator[0], Result.Bits, Right.Bits);
  }
  --Depth;
  return Result;
}

Operand Parser::scalar() {
  bool IsNegated = consume("!");
  Operand Result = atName() ? name() : constant();
  Result.IsNegated = IsNegated;
  return Result;
}

Operand Parser::vector() {
  Operand Result{Operand::Vector};
  expect("{");
  do
    Result.Parts.push_back(scalar());
  while (consume(","));
  expect("}");
  return Result;
}

Operand Parser::operand() {
  if (Token == "{")
    return vector();
  if (!consume("[")) {
    Operand First = scalar();
    return consume("|") ? Operand{Operand::Pair, {}, 0, false, {First, name()}}
                        : First;
  }
  Operand Result{Operand::Address, {}, 0, false, {scalar()}};
  if (Token == "+" || Token == "-")
    Result.Bits = constant().Bits;
  if (consume(","))
    Result.Parts.push_back(Token == "{" ? vector() : scalar());
  expect("]");
  return Result;
}

/// Space may precede each dot of an opcode or a directive.
std::string Parser::dotted() {
  std::string Text;
  while (Token.starts_with('.'))
    Text += take();
  return Text;
}

Statement Parser::registers(StringRef Type) {
  Statement S{Statement::Registers, Type.str()};
  do {
    S.Operands.push_back(name());
    if (consume("<")) {
      S.Operands.back().Bits = literal().Bits;
      expect(">");
    }
  } while (consume(","));
  expect(";");
  return S;
}

Statement Parser::labelOrInstruction() {
  Statement S{Statement::Instruction};
  if (consume("@"))
    S.Guard = scalar();
  S.Name = name().Text;
  if (!S.Guard && consume(":"))
    return {Statement::Label, S.Name};
  S.Name += dotted();
  if (Token != ";")
    do
      S.Operands.push_back(operand());
    while (consume(","));
  expect(";");
  return S;
}

Expected<std::vector<Statement>> Parser::statements() {
  std::vector<Statement> All;
  while (!Token.empty()) {
    if (Token == "{" || Token == "}") {
      All.push_back({take() == "{" ? Statement::Open : Statement::Close});
    } else if (consume(".pragma")) {
      take();
    } else if (Token == ".reg" || Token.starts_with(".reg.")) {
      All.push_back(registers(StringRef(dotted()).substr(strlen(".reg."))));
    } else if (Token.starts_with('.')) {
      fail("an instruction or .reg");
    } else if (!consume(";")) {
      All.push_back(labelOrInstruction());
    }
  }
  if (!Problem.empty())
    return createStringError(Problem);
  return All;
}

Expected<std::vector<Statement>> parse(StringRef Text) {
  return Parser(Text).statements();
}

} // namespace tessera::sim::ptx
