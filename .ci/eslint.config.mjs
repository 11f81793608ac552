// Undefined names are left to the type checker, which knows the browser's.
const errors = ["eqeqeq", "no-eval", "no-redeclare", "no-shadow", "no-unreachable", "no-unused-vars", "no-var", "prefer-const"];

export default [{ languageOptions: { sourceType: "script" }, rules: Object.fromEntries(errors.map((rule) => [rule, "error"])) }];
