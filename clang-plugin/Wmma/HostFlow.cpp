//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An expression takes its value from its operands, a variable from all that is
/// assigned to it, and both also from the conditions that choose among their
/// values. A pointer or a reference is one with its target. Of the standard
/// library, and of a function with no body, every argument may reach every
/// output.
///
//===----------------------------------------------------------------------===//

#include "Wmma/HostFlow.h"
#include "compat/ADT.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tessera {
namespace {

using Node = FlowGraph::Node;

// The parts of a declaration. Parameters count up, and template arguments down.
enum Part { AnyTemplateArgument = -1, Whole, This, FirstParameter };

Node partOf(const Decl &D, int Which) { return {D.getCanonicalDecl(), Which}; }
Node templateArgument(const Decl &D, int Index) {
  return partOf(D, AnyTemplateArgument - 1 - Index);
}

/// Stands for the arguments of all calls whose callee is not known.
constexpr Node IndirectArguments{nullptr, 0};

/// The value of a variable or an enumerator, or the result of a function.
Node holderOf(const Decl &D) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&D);
  const auto *Owner = dyn_cast<FunctionDecl>(D.getDeclContext());
  if (!Parameter || !Owner)
    return partOf(D, Whole);
  return partOf(*Owner, FirstParameter + Parameter->getFunctionScopeIndex());
}

/// The object of the member function \p F, or of the one round the lambda \p F.
Node objectOf(const DeclContext *F) {
  while (F && isLambdaCallOperator(F))
    F = getLambdaAwareParentOfDeclContext(const_cast<DeclContext *>(F));
  return {F ? cast<Decl>(F)->getCanonicalDecl() : nullptr, This};
}

/// How a value gets into or out of the variable that \p E names.
FlowGraph::Step stepThrough(const DeclRefExpr &E) {
  const auto *Variable = dyn_cast<VarDecl>(E.getDecl());
  bool IsOwn = Variable && Variable->hasLocalStorage() &&
               !E.refersToEnclosingVariableOrCapture();
  return {IsOwn ? FlowGraph::Step::Copy : FlowGraph::Step::Publish};
}

bool canWriteThrough(QualType T) {
  return (T->isPointerType() || T->isReferenceType()) &&
         !T->getPointeeType().isConstQualified();
}

bool isCallable(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return T->isFunctionType() || T->isFunctionPointerType() ||
         (Class && Class->isLambda());
}

bool isInSystemHeader(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

/// The members of a union share their value, so they are not told apart.
const Decl *labelOf(const FieldDecl *Field) {
  return Field && !Field->getParent()->isUnion() ? Field : nullptr;
}

const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  const auto *Do = dyn_cast<DoStmt>(S);
  return Do ? Do->getCond() : nullptr;
}

/// The template that \p D specialises, and its arguments.
std::pair<const TemplateDecl *, ArrayRef<TemplateArgument>>
templateOf(const Decl &D) {
  if (const auto *F = dyn_cast<FunctionDecl>(&D); F && F->getPrimaryTemplate())
    return {F->getPrimaryTemplate(),
            F->getTemplateSpecializationArgs()->asArray()};
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    return {Class->getSpecializedTemplate(),
            Class->getTemplateArgs().asArray()};
  if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(&D))
    return {Variable->getSpecializedTemplate(),
            Variable->getTemplateArgs().asArray()};
  return {};
}

} // namespace

HostFlow::HostFlow() {
  ShouldVisitTemplateInstantiations = true;
  ShouldVisitImplicitCode = true;
  ShouldWalkTypesOfTypeLocs = false;
}

bool HostFlow::TraverseDecl(const Decl *D) {
  if (!D || D->isInvalidDecl() || (D->isTemplated() && !isa<TemplateDecl>(D)))
    return true;
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(D);
      Namespace && Namespace->isStdNamespace())
    return true;
  const auto *F = dyn_cast<FunctionDecl>(D);
  if (F && (F->hasAttr<CUDAGlobalAttr>() ||
            (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>())))
    return true;
  llvm::SaveAndRestore EnterFunction(Function, F ? F : Function);
  llvm::SaveAndRestore LeaveControl(Control, F ? nullptr : Control);
  return compat::ConstASTVisitor::TraverseDecl(D);
}

bool HostFlow::TraverseStmt(const Stmt *S) {
  const Expr *Condition = S ? conditionOf(S) : nullptr;
  if (Condition) {
    copy(Condition, valueOf(S));
    copy(Control, valueOf(S));
  }
  llvm::SaveAndRestore EnterControl(Control, Condition ? S : Control);
  return compat::ConstASTVisitor::TraverseStmt(S);
}

void HostFlow::copy(const Stmt *From, Node To, Step How) {
  if (From)
    Graph.add(valueOf(From), To, How);
}

/// Sends \p From to the variable that \p Target is part of, or points into.
void HostFlow::write(Node From, const Expr *Target, Step How,
                     const Decl *Field) {
  Target = Target->IgnoreParenCasts();
  auto Into = [&](Node Holder, Step Last) {
    // An edge takes one step, so the three go by way of the target's own nodes.
    Node Arrived{Target, 1}, Packed{Target, 2};
    Graph.add(From, Arrived, How);
    Graph.add(Arrived, Packed, Field ? Step{Step::Pack, Field} : Step());
    Graph.add(Packed, Holder, Last);
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(Target))
    return Into(holderOf(*Name->getDecl()), stepThrough(*Name));
  if (isa<CXXThisExpr>(Target))
    return Into(objectOf(Function), {});
  if (const auto *Member = dyn_cast<MemberExpr>(Target)) {
    if (isa<VarDecl>(Member->getMemberDecl()))
      return Into(holderOf(*Member->getMemberDecl()), {Step::Publish});
    return write(From, Member->getBase(), How,
                 labelOf(dyn_cast<FieldDecl>(Member->getMemberDecl())));
  }
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Target))
    return write(From, Call->getImplicitObjectArgument(), How);
  for (const Stmt *Child : Target->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child);
        Operand &&
        (Operand->isGLValue() || Operand->getType()->isPointerType()))
      write(From, Operand, How, Field);
}

/// Initialises \p Holder, of type \p T.
void HostFlow::bind(const Expr *Value, Node Holder, QualType T, Step How) {
  copy(Value, Holder, How);
  if (Value && canWriteThrough(T))
    write(Holder, Value,
          How.What == Step::Enter ? Step{Step::Leave, How.Label} : Step());
}

void HostFlow::assign(const Expr *E, const Expr *Target, const Expr *Value) {
  copy(Target, valueOf(E));
  if (Value)
    write(valueOf(Value), Target);
  if (Value && canWriteThrough(Value->getType()))
    write(valueOf(Target), Value);
  // A loop that steps through an array does not decide what the array holds.
  if (Control && isa<DeclRefExpr, MemberExpr>(Target->IgnoreParens()) &&
      !Target->getType()->isPointerType())
    write(valueOf(Control), Target);
}

/// Lets any indirect call be one of \p F.
void HostFlow::escape(const FunctionDecl &F, const Expr &Address) {
  Graph.add(holderOf(F), valueOf(&Address), {Step::Publish});
  for (const ParmVarDecl *Parameter : F.parameters())
    Graph.add(IndirectArguments, holderOf(*Parameter), {Step::Publish});
}

bool HostFlow::TraverseConstructorInitializer(
    const CXXCtorInitializer *Initializer) {
  const Decl *Field = labelOf(Initializer->getMember());
  copy(Initializer->getInit(), objectOf(Function),
       Field ? Step{Step::Pack, Field} : Step());
  return compat::ConstASTVisitor::TraverseConstructorInitializer(Initializer);
}

bool HostFlow::VisitDecl(const Decl *D) {
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && !isa<ParmVarDecl>(D))
    bind(Variable->getInit(), holderOf(*D), Variable->getType());
  else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    copy(Enumerator->getInitExpr(), holderOf(*D));
  else if (const auto *Binding = dyn_cast<BindingDecl>(D))
    copy(Binding->getBinding(), holderOf(*D));

  if (const auto *Method = dyn_cast<CXXMethodDecl>(D)) {
    for (const CXXMethodDecl *Base : Method->overridden_methods()) {
      Graph.add(holderOf(*Method), holderOf(*Base), {});
      for (int Which :
           llvm::seq<int>(This, FirstParameter + Base->param_size()))
        Graph.add(partOf(*Base, Which), partOf(*Method, Which), {});
    }
  }
  return true;
}

bool HostFlow::VisitReturnStmt(const ReturnStmt *Return) {
  if (Function && Return->getRetValue()) {
    copy(Return->getRetValue(), holderOf(*Function));
    copy(Control, holderOf(*Function));
  }
  return true;
}

void HostFlow::readTemplateArguments(const Decl &Specialization, Node To) {
  int Count = templateOf(Specialization).second.size();
  for (int Index = -1; Index != Count; ++Index)
    Graph.add(templateArgument(Specialization, Index), To, {});
}

void HostFlow::passTemplateArguments(const Decl &Specialization,
                                     ArrayRef<TemplateArgumentLoc> Written,
                                     bool AreInOrder) {
  const TemplateDecl *Template = templateOf(Specialization).first;
  if (!Template)
    return;
  const TemplateParameterList &Parameters = *Template->getTemplateParameters();
  auto Pass = [&](const TemplateArgumentLoc &Argument, unsigned Index) {
    if (Argument.getArgument().getKind() == TemplateArgument::Expression)
      copy(Argument.getSourceExpression(),
           AreInOrder ? templateArgument(Specialization,
                                         std::min(Index, Parameters.size() - 1))
                      : partOf(Specialization, AnyTemplateArgument),
           {Step::Publish});
  };
  for (auto [Index, Argument] : llvm::enumerate(Written))
    Pass(Argument, Index);

  for (unsigned Index = Written.size(); Index < Parameters.size(); ++Index) {
    const auto *Parameter =
        dyn_cast<NonTypeTemplateParmDecl>(Parameters.getParam(Index));
    if (Parameter && Parameter->hasDefaultArgument()) {
      TraverseTemplateArgumentLoc(Parameter->getDefaultArgument());
      Pass(Parameter->getDefaultArgument(), Index);
    } else if (const auto *F = dyn_cast<FunctionDecl>(&Specialization);
               F && Parameter) {
      // The argument was deduced from one of those of a parameter's class.
      for (const ParmVarDecl *Deducing : F->parameters())
        if (const Decl *Class =
                Deducing->getType().getNonReferenceType()->getAsCXXRecordDecl())
          readTemplateArguments(*Class, templateArgument(*F, Index));
    }
  }
}

bool HostFlow::VisitTemplateSpecializationTypeLoc(
    TemplateSpecializationTypeLoc Use) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Use.getType()->getAsCXXRecordDecl());
  if (!Class)
    return true;
  SmallVector<TemplateArgumentLoc> Written;
  for (unsigned Index : llvm::seq(Use.getNumArgs()))
    Written.push_back(Use.getArgLoc(Index));
  // An alias and a partial specialisation number their parameters anew.
  passTemplateArguments(
      *Class, Written,
      !Use.getTypePtr()->isTypeAlias() &&
          isa<ClassTemplateDecl *>(Class->getSpecializedTemplateOrPartial()));
  return true;
}

void HostFlow::visitReference(const DeclRefExpr &E) {
  const ValueDecl &D = *E.getDecl();
  passTemplateArguments(D, E.template_arguments());
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (!Callees.contains(&E))
      escape(*F, E);
    return;
  }
  Graph.add(holderOf(D), valueOf(&E), stepThrough(E));
  if (isa<VarTemplateSpecializationDecl>(D))
    readTemplateArguments(D, valueOf(&E));
  // Such as std::integral_constant's value, whose definition is not visited.
  if (D.isCXXClassMember() && isInSystemHeader(D))
    readTemplateArguments(*cast<Decl>(D.getDeclContext()), valueOf(&E));
}

void HostFlow::visitMember(const MemberExpr &E) {
  const ValueDecl &Member = *E.getMemberDecl();
  passTemplateArguments(Member, E.template_arguments());
  if (const Decl *Field = labelOf(dyn_cast<FieldDecl>(&Member)))
    copy(E.getBase(), valueOf(&E), {Step::Unpack, Field});
  else if (isa<FieldDecl>(Member))
    copy(E.getBase(), valueOf(&E));
  else
    Graph.add(holderOf(Member), valueOf(&E), {Step::Publish});
}

void HostFlow::visitInitializers(const InitListExpr &E) {
  if (!E.isSemanticForm())
    return;
  SmallVector<const Decl *> Fields;
  if (const CXXRecordDecl *Class = E.getType()->getAsCXXRecordDecl()) {
    Fields.append(Class->getNumBases(), nullptr);
    for (const FieldDecl *Field : Class->fields())
      if (!Field->isUnnamedBitField())
        Fields.push_back(labelOf(Field));
  }
  bool IsByField = Fields.size() == E.getNumInits() && !E.isTransparent();
  for (auto [Index, Value] : llvm::enumerate(E.inits()))
    copy(Value, valueOf(&E),
         IsByField && Fields[Index] ? Step{Step::Pack, Fields[Index]} : Step());
}

void HostFlow::pass(const Expr &Call, const FunctionDecl *Callee,
                    const Expr *Object, ArrayRef<const Expr *> Arguments) {
  Step In{Step::Enter, &Call}, Out{Step::Leave, &Call};
  if (Callee) {
    for (auto [Parameter, Argument] :
         llvm::zip(Callee->parameters(), Arguments))
      bind(Argument, holderOf(*Parameter), Parameter->getType(), In);
    copy(Object, partOf(*Callee, This), In);
    if (Object)
      write(partOf(*Callee, This), Object, Out);
    Graph.add(partOf(*Callee, isa<CXXConstructorDecl>(Callee) ? This : Whole),
              valueOf(&Call), Out);
    if (Callee->hasBody() && !isInSystemHeader(*Callee))
      return;
  }

  Step Through{Callee && Callee->isTrivial() ? Step::Copy : Step::Blur};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  bool MayCallBack = !Callee || Callee->getOverloadedOperator() == OO_Call ||
                     llvm::any_of(Arguments, [](const Expr *E) {
                       return isCallable(E->getType());
                     });
  copy(Object, valueOf(&Call), Through);
  if (Method && !Method->isConst() && Object)
    write(valueOf(&Call), Object);
  // Such as std::array's size().
  if (Method && Object && Arguments.empty())
    readTemplateArguments(*Method->getParent(), valueOf(&Call));
  for (const Expr *Argument : Arguments) {
    copy(Argument, valueOf(&Call), Through);
    if (MayCallBack)
      copy(Argument, IndirectArguments);
    if (Argument->isLValue() ? !Argument->getType().isConstQualified()
                             : canWriteThrough(Argument->getType()))
      write(valueOf(&Call), Argument);
  }
}

void HostFlow::visitCall(const CallExpr &E) {
  const FunctionDecl *Callee = E.getDirectCallee();
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&E))
    Object = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Object = compat::takeFront(Arguments);

  if (Callee)
    Callees.insert(E.getCallee()->IgnoreParenImpCasts());
  else
    copy(E.getCallee(), valueOf(&E));
  // A kernel's arguments leave the host.
  if (!isa<CUDAKernelCallExpr>(E))
    pass(E, Callee, Object, Arguments);
  if (Object && Control && Callee &&
      Callee->getOverloadedOperator() == OO_Equal)
    write(valueOf(Control), Object);
}

bool HostFlow::VisitExpr(const Expr *E) {
  Node Value = valueOf(E);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    visitReference(*Name);
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    visitMember(*Member);
  } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
    visitCall(*Call);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    pass(*E, Construct->getConstructor(), nullptr,
         {Construct->getArgs(), Construct->getNumArgs()});
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    visitInitializers(*List);
  } else if (Binary && Binary->isAssignmentOp()) {
    bool IsOffset =
        Binary->isCompoundAssignmentOp() && E->getType()->isPointerType();
    assign(E, Binary->getLHS(), IsOffset ? nullptr : Binary->getRHS());
  } else if (Unary && Unary->isIncrementDecrementOp()) {
    assign(E, Unary->getSubExpr(), nullptr);
  } else if (Binary && Binary->isAdditiveOp() &&
             E->getType()->isPointerType()) {
    bool IsLeft = Binary->getLHS()->getType()->isPointerType();
    copy(IsLeft ? Binary->getLHS() : Binary->getRHS(), Value);
  } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    // An index chooses from a table, but only says where other data lies.
    copy(Subscript->getBase(), Value);
    if (Subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      copy(Subscript->getIdx(), Value);
  } else if (isa<CXXThisExpr>(E)) {
    Graph.add(objectOf(Function), Value,
              {Function && isLambdaCallOperator(Function) ? Step::Publish
                                                          : Step::Copy});
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    escape(*Lambda->getCallOperator(), *E);
  } else if (const auto *Used = dyn_cast<SubstNonTypeTemplateParmExpr>(E)) {
    const Decl &Specialization = *Used->getAssociatedDecl();
    Graph.add(templateArgument(Specialization, Used->getIndex()), Value, {});
    Graph.add(partOf(Specialization, AnyTemplateArgument), Value, {});
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E)) {
    copy(Argument->getExpr(), Value);
  } else if (const auto *Initializer = dyn_cast<CXXDefaultInitExpr>(E)) {
    copy(Initializer->getExpr(), Value);
  } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E)) {
    copy(Opaque->getSourceExpr(), Value);
  } else if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    copy(Block->getSubStmt()->body_back(), Value);
  } else if (!isa<UnaryExprOrTypeTraitExpr>(E)) {
    for (const Stmt *Operand : E->children())
      copy(Operand, Value);
  }
  return true;
}

} // namespace tessera
