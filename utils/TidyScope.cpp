// A clang-tidy plugin that confines the other checks to the project's own code.
// Without it, the first check to ask for a node's parent makes Clang index all
// of MLIR's headers, which takes most of the time of linting a file.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Lint with: -std=c++17 -isystem /usr/lib/llvm-22/include

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using ast_matchers::MatchFinder;

namespace {
struct ScopeCheck : tidy::ClangTidyCheck {
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder *finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const MatchFinder::MatchResult &result) override {
    // The precompiled header holds upstream's headers only, so it stays unread.
    std::vector<Decl *> own;
    for (Decl *decl : result.Context->getTranslationUnitDecl()->noload_decls())
      if (!result.SourceManager->isInSystemHeader(decl->getLocation()))
        own.push_back(decl);
    result.Context->setTraversalScope(own);
  }
};

struct ScopeModule : tidy::ClangTidyModule {
  void addCheckFactories(tidy::ClangTidyCheckFactories &factories) override {
    factories.registerCheck<ScopeCheck>("armature-scope");
  }
};
} // namespace

static tidy::ClangTidyModuleRegistry::Add<ScopeModule>
    registration("armature", "Confines checks to the project's code");
