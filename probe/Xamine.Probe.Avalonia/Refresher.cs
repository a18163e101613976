using Avalonia.Data;
using Avalonia.Data.Core;
using Xamine.Probe.Deltas;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class Refresher : IRefresher<StyledElement>
{
    public void ForgetMembers() => Reload.ReloadInternals.ForgetAccessors();

    public void ReadBindings(StyledElement element, OutdatedNames names)
    {
        foreach (var binding in Internals.Bindings(element))
        {
            var isOutdated = IsOutdated(binding, names);
            foreach (var part in Internals.SelfOrChildren(binding).Where(part => isOutdated || IsOutdated(part, names)))
                Internals.WithoutWriteBack(element, binding.TargetProperty!, part.UpdateTarget);
        }
    }

    public void RequeryCommand(StyledElement element)
    {
        if (element is Avalonia.Input.ICommandSource { Command: { } command } source)
            source.CanExecuteChanged(command, EventArgs.Empty);
    }

    public void Redraw(StyledElement element)
    {
        (element as Avalonia.Layout.Layoutable)?.InvalidateMeasure();
        (element as Visual)?.InvalidateVisual();
    }

    /// <summary>A binding that holds text which its source has refused keeps that text.</summary>
    private static bool IsOutdated(UntypedBindingExpressionBase binding, OutdatedNames names) =>
        BindingReader.KindOf(binding) == BindingKind.Binding
        && binding.ErrorType != BindingErrorType.DataValidationError
        && Internals.ModeOf(binding) != BindingMode.OneWayToSource
        && names.AreUsedBy(binding.Description, Internals.ConverterOf(binding));
}
