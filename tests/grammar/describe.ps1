# Reads a JSON list of scripts, and writes for each one line of JSON: its parse errors and its nodes. Runs none of them.
using namespace System.Management.Automation.Language
param([string] $Path, [string] $Destination)

$invariant = [cultureinfo]::InvariantCulture
$notPublic = [Reflection.BindingFlags] 'Instance, NonPublic'
$everything = [Func[Ast, bool]] [Delegate]::CreateDelegate(
    [Func[Ast, bool]], [Ast], [Type].GetMethod('IsInstanceOfType'))
$scripts = [Text.Json.JsonSerializer]::Deserialize([IO.File]::ReadAllText($Path), [string[]])

$lines = foreach ($text in $scripts) {
    $errors = $null
    $tree = [Parser]::ParseInput($text, [ref] $null, [ref] $errors)
    $nodes = [Collections.Generic.List[object]]::new()
    foreach ($node in $tree.FindAll($everything, $true)) {
        $detail = if ($node -is [StringConstantExpressionAst]) { $node.Value }
        elseif ($node -is [VariableExpressionAst]) { $node.VariablePath.UserPath }
        elseif ($node -is [CommandAst]) { "$($node.CommandElements.Count)" }
        elseif ($node -is [CommandParameterAst]) { $node.ParameterName }
        elseif ($node -is [ConstantExpressionAst]) {
            [string]::Format($invariant, '{0} {1}', $node.StaticType.Name, $node.Value)
        }
        elseif ($node -is [ExpandableStringExpressionAst]) {
            # The text between the variables is kept only as a format string, which is not public.
            $node.GetType().GetProperty('FormatExpression', $notPublic).GetValue($node)
        }
        else { '' }
        $nodes.Add(($node.GetType().Name, $node.Extent.StartOffset, $node.Extent.EndOffset, "$detail"))
    }
    [Text.Json.JsonSerializer]::Serialize[object](([string[]] @(foreach ($each in $errors) { $each.ErrorId }), $nodes))
}
[IO.File]::WriteAllLines($Destination, [string[]] $lines)
