//! The stable codes.

use super::Level;

macro_rules! codes {
    (errors { $($error:ident $error_name:literal)* } lints { $($lint:ident $lint_name:literal $module:ident $level:expr;)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($error,)* $($lint,)* }

        crate::model::pack::pack!(enum Code { $($error,)* $($lint,)* });

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$error,)* $(Self::$lint,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$error => $error_name,)* $(Self::$lint => $lint_name,)* }
            }

            /// `None` for a lint that is off until `lints` turns it on.
            pub fn default_level(self) -> Option<Level> {
                match self { $(Self::$error => Some(Level::Error),)* $(Self::$lint => $level,)* }
            }

            /// Its page, in Markdown.
            #[cfg(feature = "compile")]
            pub fn page(self) -> &'static str {
                match self {
                    $(Self::$error => include_str!(concat!("errors/", $error_name, ".md")),)*
                    $(Self::$lint => crate::check::lints::$module::PAGE,)*
                }
            }
        }
    };
}

const WARN: Option<Level> = Some(Level::Warning);
const OFF: Option<Level> = None;

codes! {
    errors {
        InvalidYaml "invalid-yaml"
        InvalidValue "invalid-value"
        UnknownKey "unknown-key"
        DuplicateKey "duplicate-key"
        MissingFile "missing-file"
        TooLarge "too-large"
        TemplateSyntax "template-syntax"
        UnknownArgument "unknown-argument"
        UnknownTool "unknown-tool"
        UnknownParam "unknown-param"
        UnknownReference "unknown-reference"
        FragmentCycle "fragment-cycle"
        NameCollision "name-collision"
        DuplicateTool "duplicate-tool"
        GatedTool "gated-tool"
        InvalidStep "invalid-step"
        MissingParam "missing-param"
        MissingSection "missing-section"
        BrokenRule "broken-rule"
    }
    lints {
        UnknownToolEntry "unknown-tool-entry" unknown_tool_entry WARN;
        StaleToolName "stale-tool-name" stale_tool_name WARN;
        OverBudget "over-budget" over_budget WARN;
        ToolName "tool-name" tool_name WARN;
        UnusedArgument "unused-argument" unused_argument WARN;
        ArgumentOrder "argument-order" argument_order WARN;
        MissingDescription "missing-description" missing_description WARN;
        SuspiciousBrace "suspicious-brace" suspicious_brace WARN;
        MissingTrigger "missing-trigger" missing_trigger WARN;
        OutsidePackage "outside-package" outside_package WARN;
        CommentInText "comment-in-text" comment_in_text WARN;
        UnbalancedTag "unbalanced-tag" unbalanced_tag WARN;
        UnclosedFence "unclosed-fence" unclosed_fence WARN;
        HtmlTagName "html-tag-name" html_tag_name WARN;
        NegativePhrasing "negative-phrasing" negative_phrasing OFF;
        VagueScope "vague-scope" vague_scope OFF;
        Hedging "hedging" hedging OFF;
        UnfinishedStep "unfinished-step" unfinished_step OFF;
    }
}

impl Code {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    pub fn is_lint(self) -> bool {
        self.default_level() != Some(Level::Error)
    }
}
