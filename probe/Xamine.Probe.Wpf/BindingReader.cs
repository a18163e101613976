using System.ComponentModel;
using System.Dynamic;
using System.Windows.Data;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>
/// Explains a failed binding by reading its path. WPF keeps no reason, and applying the binding again could hide the
/// fault.
/// </summary>
internal sealed class BindingReader(IElementTree<DependencyObject> tree, Secrets secrets)
{
    public static IEnumerable<BindingExpression> PartsOf(BindingExpressionBase binding) => binding switch
    {
        MultiBindingExpression multi => multi.BindingExpressions.SelectMany(PartsOf),
        PriorityBindingExpression priority => priority.BindingExpressions.SelectMany(PartsOf),
        _ => new[] { binding }.OfType<BindingExpression>(),
    };

    public static string PathOf(Binding binding)
    {
        var path = binding.Path?.Path ?? binding.XPath ?? "";
        // Compiled XAML writes an attached or static property as its position among the parameters.
        for (var index = 0; index < (binding.Path?.PathParameters.Count ?? 0); index++)
        {
            var name = binding.Path?.PathParameters[index] switch
            {
                DependencyProperty property => $"{property.OwnerType.Name}.{property.Name}",
                System.Reflection.PropertyInfo property => $"{property.DeclaringType?.Name}.{property.Name}",
                _ => $"{index}",
            };
            path = path.Replace($"({index})", $"({name})");
        }

        return path == "." ? "" : path;
    }

    /// <summary>A slash stands for the current item of a collection.</summary>
    public static string[] StepsOf(string path) => MemberPath.StepsOf(path.Replace("/", "./."));

    public List<BindingFact> Facts(DependencyObject element)
    {
        var facts = new List<BindingFact>();
        foreach (var property in Internals.SetProperties(element, onlyExpressions: true))
        {
            var name = PropertyReader.NameOf(element, property);
            if (BindingOperations.GetBindingExpressionBase(element, property) is { } binding)
            {
                facts.AddRange(PartsOf(binding).Select(part => new BindingFact
                {
                    Property = name,
                    Path = PathOf(part.ParentBinding),
                    Error = Problem(element, binding, part)?.Message,
                }));
            }
            else if (Internals.ResourceKey(element.ReadLocalValue(property)) is { } key)
            {
                var path = PropertyReader.Describe(key);
                facts.Add(new BindingFact { Property = name, Kind = BindingKind.DynamicResource, Path = path });
            }
        }

        return facts;
    }

    public IEnumerable<ProblemFact> Problems(DependencyObject element)
    {
        foreach (var holder in HoldersIn(element))
        {
            foreach (var problem in OwnProblems(holder))
            {
                problem.Property = holder == element
                    ? problem.Property
                    : $"{holder.GetType().Name}.{problem.Property?.Split('.').Last()}";
                problem.ElementName = NodeFacts.NameOf(element);
                yield return problem;
            }
        }
    }

    /// <summary>Lists the element, and its bindable parts that are outside the visual tree.</summary>
    private static List<DependencyObject> HoldersIn(DependencyObject element)
    {
        List<DependencyObject> holders = [element, .. Internals.InputBindingsOf(element)];
        if ((element as TextBlock ?? (DependencyObject?)Inlines.DocumentOf(element)) is { } text)
            holders.AddRange(Inlines.Of(text).OfType<System.Windows.Documents.Run>());
        if (element is DataGrid grid)
            holders.AddRange(grid.Columns);
        for (var local = element.GetLocalValueEnumerator(); local.MoveNext();)
        {
            if (local.Current.Value is Freezable { IsFrozen: false } value && value.CheckAccess())
                holders.Add(value);
        }

        return holders;
    }

    private IEnumerable<ProblemFact> OwnProblems(DependencyObject element) =>
        from property in Internals.SetProperties(element, onlyExpressions: true)
        let binding = BindingOperations.GetBindingExpressionBase(element, property)
        where binding is not null
        from part in PartsOf(binding)
        let problem = Problem(element, binding, part)
        // A theme's own templates bind through nulls and absent ancestors by design.
        where problem is not null && (problem.Kind == ProblemKind.MissingMember || !IsSetByTheme(element, property))
        select problem;

    public bool IsSetByTheme(DependencyObject element, DependencyProperty property) =>
        PropertyReader.BaseSourceOf(element, property)
            is BaseValueSource.DefaultStyle or BaseValueSource.DefaultStyleTrigger
        || (tree.TemplateOwner(element) is { } owner && TemplateParts.HasStockTemplate(owner));

    public ProblemFact? Problem(DependencyObject element, BindingExpressionBase whole, BindingExpression part)
    {
        if (part.Status is BindingStatus.Unattached or BindingStatus.Detached or BindingStatus.AsyncRequestPending
                or BindingStatus.UpdateSourceError
            || (part.Status == BindingStatus.Active && !Internals.UsesFallback(part)))
        {
            return null;
        }

        var path = PathOf(part.ParentBinding);
        var problem = new ProblemFact
        {
            Property = PropertyReader.NameOf(element, whole.TargetProperty),
            ElementName = NodeFacts.NameOf(element),
            Path = path,
        };
        if (!Diagnose(element, part, problem))
            return null;
        // A priority binding is meant to fall through to its next binding.
        if (whole is PriorityBindingExpression { ActiveBindingExpression: not null }
            && problem.Kind != ProblemKind.MissingMember)
        {
            return null;
        }
        var quotesData = problem.Kind is ProblemKind.Conversion or ProblemKind.BindingFailed;
        var isSecret = quotesData
            && (secrets.IsSecret(path) || secrets.IsSecret(whole.TargetProperty.Name) || tree.IsInSecret(element));
        problem.Message = isSecret ? Protocol.Redacted : secrets.Scrub(problem.Message);
        return problem;
    }

    /// <summary>Fills in the problem, and returns false when nothing turns out to be wrong.</summary>
    private bool Diagnose(DependencyObject element, BindingExpression part, ProblemFact problem)
    {
        bool Found(ProblemKind kind, string message)
        {
            problem.Kind = kind;
            problem.Message = message;
            return true;
        }

        var binding = part.ParentBinding;
        if (part.DataItem is not { } item)
        {
            var relative = binding.RelativeSource;
            if ((binding.ElementName ?? relative?.AncestorType?.Name ?? relative?.Mode.ToString()) is { } source)
                return Found(ProblemKind.BindingFailed, $"its source, {source}, was not found");
            var hasContext = tree.SelfAndAncestors(element).Any(above =>
                PropertyReader.BaseSourceOf(above, FrameworkElement.DataContextProperty) > BaseValueSource.Inherited);
            return Found(hasContext ? ProblemKind.NullStep : ProblemKind.NoDataContext, "the DataContext is null");
        }

        if (Roles.IsPlaceholder(item))
            return false;
        var hasPathError = part.Status == BindingStatus.PathError;
        object? value = item;
        foreach (var step in StepsOf(problem.Path ?? ""))
        {
            if (value is null)
                return Found(ProblemKind.NullStep, $"'{problem.Member}' is null");
            problem.Member = step;
            var isIndex = step[0] == '[' && step.Trim('[', ']').All(char.IsDigit) && step.Length is > 2 and < 11;
            if (step == "/" || (isIndex && value is System.Collections.IList))
            {
                value = step == "/"
                    ? CollectionViewSource.GetDefaultView(value)?.CurrentItem
                    : new MemberPath(step).Read(value);
                continue;
            }

            // Only WPF can resolve other indexers, attached properties and dynamic objects.
            if (!step.All(c => char.IsLetterOrDigit(c) || c == '_') || value is IDynamicMetaObjectProvider)
                return hasPathError && Found(ProblemKind.NullStep, "a step of the path gives no value");
            if (TypeDescriptor.GetProperties(value)[step] is not { } member)
            {
                problem.OwnerType = TypeNames.Display(value.GetType());
                problem.OwnerMembers = MemberPath.MemberNames(value.GetType());
                return hasPathError && Found(ProblemKind.MissingMember, $"{problem.OwnerType} has no '{step}'");
            }

            if (secrets.IsSecret(step, member.PropertyType))
                break;
            try
            {
                value = member.GetValue(value);
            }
            catch (Exception thrown)
            {
                return Found(ProblemKind.BindingFailed, $"its getter threw {ExceptionFacts.Summary(thrown)}");
            }
        }

        if (hasPathError && value is null)
            return Found(ProblemKind.NullStep, $"'{problem.Member}' is null");
        if (hasPathError)
        {
            return Found(
                ProblemKind.BindingFailed,
                "it failed when it was applied, and its source has changed since without saying so");
        }
        if (part.Status != BindingStatus.UpdateTargetError)
            return false;
        var target = TypeNames.Display(part.TargetProperty.PropertyType);
        return value is null
            ? Found(ProblemKind.NullStep, $"null does not convert to {target}")
            : Found(ProblemKind.Conversion, $"{ValueText.Describe(value)} does not convert to {target}");
    }
}
