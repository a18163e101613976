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
                problem.Source = holder is DataGridColumn ? Internals.Source(holder) : null;
                yield return problem;
            }
        }
        if (element is not FrameworkElement own)
            yield break;
        foreach (var problem in TriggerProblems(own).Concat(ClosedMenuProblems(own)))
            yield return problem;
    }

    private IEnumerable<ProblemFact> TriggerProblems(FrameworkElement element)
    {
        var template = element is Control or ContentPresenter ? Internals.TemplateOf(element) : null;
        var ofTemplate = (template as DataTemplate)?.Triggers
            ?? (template is ControlTemplate own && !TemplateParts.HasStockTemplate(element) ? own.Triggers : null);
        var ofStyles = CandidateReader.Chain(element.Style).SelectMany(style => style.Triggers);
        return TriggerProblems(element, ofStyles, Internals.TriggerStore.Style)
            .Concat(TriggerProblems(
                element, ofTemplate ?? Enumerable.Empty<TriggerBase>(), Internals.TriggerStore.Template));
    }

    private IEnumerable<ProblemFact> TriggerProblems(
        FrameworkElement element, IEnumerable<TriggerBase> triggers, Internals.TriggerStore store)
    {
        foreach (var trigger in triggers.Where(each => each is DataTrigger or MultiDataTrigger))
        {
            var conditions = TriggerCondition.AllOf(trigger, out _);
            foreach (var problem in conditions.Select(each => each.Problem(element, store, this)).OfType<ProblemFact>())
            {
                problem.Source = Internals.Source(trigger);
                yield return problem;
            }
        }
    }

    /// <summary>A closed menu has no data yet, but a name that it cannot find stays unfound when it opens.</summary>
    private IEnumerable<ProblemFact> ClosedMenuProblems(FrameworkElement element)
    {
        List<ItemsControl> items = element.ContextMenu is { IsOpen: false } menu ? [menu] : [];
        for (var next = 0; next < items.Count; next++)
        {
            var item = items[next];
            items.AddRange(LogicalTreeHelper.GetChildren(item).OfType<MenuItem>());
            foreach (var problem in OwnProblems(item)
                .Where(each => each is { Kind: ProblemKind.OutsideTree, Member: not null }))
            {
                problem.Property = $"{item.GetType().Name}.{problem.Property}";
                problem.Source = Internals.Source(item);
                yield return problem;
            }
        }
    }

    /// <summary>Returns the column, menu or tooltip that keeps the element out of its window's tree.</summary>
    private DependencyObject? OutsideOwner(DependencyObject element) =>
        element as DataGridColumn
            ?? tree.SelfAndAncestors(element).FirstOrDefault(above => above is ContextMenu or ToolTip);

    /// <summary>Lists the element, and its bindable parts that are outside the visual tree.</summary>
    public static List<DependencyObject> HoldersIn(DependencyObject element)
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
            var source = binding.ElementName ?? relative?.AncestorType?.Name ?? relative?.Mode.ToString();
            if (OutsideOwner(element) is { } outside && (source is not null || outside is DataGridColumn))
            {
                problem.OwnerType = TypeNames.Plain(outside.GetType());
                problem.Member = binding.ElementName;
                return Found(ProblemKind.OutsideTree, $"a {problem.OwnerType} is outside the tree");
            }
            if (source is not null)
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

            if (secrets.IsSecret(step, member.PropertyType) || MemberPath.IsPending(value, step))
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
