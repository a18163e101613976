using System.Globalization;
using Avalonia.Data;
using Avalonia.Data.Core;

namespace Xamine.Probe.AvaloniaUi;

internal static class BoundMembers
{
    public static IEnumerable<BoundMember> Of(StyledElement element) =>
        Internals.Bindings(element)
            .Where(binding => BindingReader.KindOf(binding) == BindingKind.Binding)
            .Select(binding => Describe(element, binding))
            .OfType<BoundMember>();

    /// <summary>Returns null for a binding that does not end in a member, such as a negation.</summary>
    private static BoundMember? Describe(StyledElement element, UntypedBindingExpressionBase binding)
    {
        var steps = Internals.Steps(binding);
        var members = steps.Skip(steps.FindLastIndex(step => step.Member is null) + 1).ToList();
        if (members is not [var first, ..] || binding.TargetProperty is not { } property)
            return null;
        var (path, converter, parameter, format) = Internals.Parts(binding);
        var culture = Internals.ConverterCultureOf(binding) ?? CultureInfo.CurrentCulture;
        object? Convert(object? value, Type type) => converter.Convert(value, type, parameter, culture);
        var mode = Internals.ModeOf(binding);
        var isExplicit = Internals.TriggerOf(binding) == UpdateSourceTrigger.Explicit;
        var isBroken = members[^1].Source is null
            || (binding.ErrorType == BindingErrorType.Error && Internals.Error(binding) is BindingChainException);
        var lastRead = members[^1].Value;
        return new BoundMember(PropertyReader.NameOf(element, property), path)
        {
            Root = isBroken ? null : first.Source,
            Steps = members.ConvertAll(step => step.Member ?? ""),
            Flow = mode is not (BindingMode.TwoWay or BindingMode.OneWayToSource) ? Flow.OneWay
                : isExplicit ? Flow.Deferred
                : Flow.Due,
            DelayMs = (uint)Internals.DelayOf(binding).TotalMilliseconds,
            Held = property.IsDirect && !Roles.IsFrameworkType(property.OwnerType)
                ? lastRead
                : element.GetValue(property),
            Present = Presenter.Of(format, converter is null ? null : Convert, property.PropertyType, culture),
            Refusal = binding.ErrorType == BindingErrorType.None ? null : Internals.Error(binding)?.Message,
            WasLastRead = mode is BindingMode.OneWay or BindingMode.TwoWay
                && binding.ErrorType == BindingErrorType.None
                && lastRead != AvaloniaProperty.UnsetValue
                    ? value => ValueComparison.AreSame(value, lastRead)
                    : null,
        };
    }
}
