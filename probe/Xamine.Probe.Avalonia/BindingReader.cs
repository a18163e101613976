using Avalonia.Data;
using Avalonia.Data.Core;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Reads the state that each binding already has. No binding is evaluated again.</summary>
internal sealed class BindingReader(IElementTree<StyledElement> tree, Secrets secrets)
{
    private const string NullMessage = "Value is null.";

    public List<BindingFact> Facts(StyledElement element) =>
    [
        .. from binding in Internals.Bindings(element)
           from part in Internals.SelfOrChildren(binding)
           select new BindingFact
           {
               Property = PropertyReader.NameOf(element, binding.TargetProperty!),
               Kind = KindOf(part),
               Path = PathOf(part),
               Error = ErrorText(element, part),
           },
    ];

    public IEnumerable<ProblemFact> Problems(StyledElement element)
    {
        foreach (var binding in Internals.Bindings(element))
        {
            foreach (var part in Internals.SelfOrChildren(binding))
            {
                if (FailureOf(part) is not { } error || Problem(element, part, error) is not { } problem)
                    continue;
                problem.Property = PropertyReader.NameOf(element, binding.TargetProperty!);
                yield return problem;
            }
        }
    }

    public static string PathOf(UntypedBindingExpressionBase binding) =>
        KindOf(binding) == BindingKind.Binding
            ? binding.Description
            : binding.Description.Split(' ', 2)[^1].TrimEnd('}');

    public string? ErrorText(StyledElement element, UntypedBindingExpressionBase binding) =>
        FailureOf(binding) is { } error ? Message(element, binding, error) : null;

    public static BindingKind KindOf(UntypedBindingExpressionBase binding) => binding.GetType().Name switch
    {
        "DynamicResourceExpression" => BindingKind.DynamicResource,
        "TemplateBinding" or "TemplateBindingExpression" => BindingKind.TemplateBinding,
        _ => BindingKind.Binding,
    };

    public Exception? FailureOf(UntypedBindingExpressionBase binding)
    {
        // Avalonia swallows what a getter throws, and keeps the state that the binding had before.
        if (Internals.StalledStep(binding) is var (source, member) && !secrets.IsSecret(member)
            && MemberPath.ThrownBy(source, member) is { } thrown)
        {
            return new BindingChainException(
                $"its getter threw {ExceptionFacts.Summary(thrown)}", binding.Description, member);
        }

        return binding.ErrorType == BindingErrorType.Error ? Internals.Error(binding) : null;
    }

    private static string BareMessage(Exception error) =>
        error is BindingChainException chain ? Internals.BareMessage(chain) : error.Message;

    private ProblemFact? Problem(StyledElement element, UntypedBindingExpressionBase binding, Exception error)
    {
        var step = (error as BindingChainException)?.ExpressionErrorPoint?.Trim('.');
        var problem = new ProblemFact
        {
            Kind = error is BindingChainException ? ProblemKind.BindingFailed : ProblemKind.Conversion,
            Message = Message(element, binding, error),
            ElementName = element.Name,
            Path = binding.Description,
            Member = string.IsNullOrEmpty(step) ? null : step,
        };
        var message = BareMessage(error);
        if (message.StartsWith("Could not find", StringComparison.Ordinal)
            && Internals.SourceOfStep(binding, step ?? "") is { } owner)
        {
            problem.Kind = ProblemKind.MissingMember;
            problem.OwnerType = TypeNames.Display(owner.GetType());
            problem.OwnerMembers = MemberPath.MemberNames(owner.GetType());
        }
        else if (Authorship.IsStockPart(element))
        {
            // A theme's own templates bind through nulls and absent ancestors by design.
            return null;
        }
        else if (message == NullMessage)
        {
            var hasContext = tree.SelfAndAncestors(element)
                .Any(ancestor => ancestor.IsSet(StyledElement.DataContextProperty));
            problem.Kind = problem.Member is null && !hasContext ? ProblemKind.NoDataContext : ProblemKind.NullStep;
        }
        return problem;
    }

    /// <summary>Avalonia's messages quote the value that failed.</summary>
    private string Message(StyledElement element, UntypedBindingExpressionBase binding, Exception error)
    {
        var message = BareMessage(error);
        var isSecret = secrets.IsSecret(binding.Description) || secrets.IsSecret(binding.TargetProperty?.Name)
            || tree.IsInSecret(element);
        return isSecret && message != NullMessage ? Protocol.Redacted : secrets.Scrub(ValueText.Cut(message));
    }
}
