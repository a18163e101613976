using System.Windows.Data;
using Xamine.Probe.Deltas;

namespace Xamine.Probe.Wpf;

internal sealed class Refresher : IRefresher<DependencyObject>
{
    public void ForgetMembers() => Internals.ForgetAccessors();

    public void ReadBindings(DependencyObject element, OutdatedNames names)
    {
        var bindings =
            from holder in BindingReader.HoldersIn(element)
            from property in Internals.SetProperties(holder, onlyExpressions: true)
            select BindingOperations.GetBindingExpressionBase(holder, property);
        // A binding that holds text which its source has not taken keeps that text.
        foreach (var binding in bindings.Where(each => each is { IsDirty: false, HasValidationError: false }).ToList())
        {
            var isOutdated = names.AreUsedBy("", (binding.ParentBindingBase as MultiBinding)?.Converter);
            foreach (var part in BindingReader.PartsOf(binding))
            {
                var path = BindingReader.PathOf(part.ParentBinding);
                if (isOutdated || names.AreUsedBy(path, part.ParentBinding.Converter))
                    Read(part);
            }
        }
    }

    public void RequeryCommand(DependencyObject element)
    {
        if (element is System.Windows.Input.ICommandSource { Command: not null } and (ButtonBase or MenuItem))
            Internals.UpdateCanExecute(element);
    }

    public void Redraw(DependencyObject element)
    {
        (element as UIElement)?.InvalidateMeasure();
        (element as UIElement)?.InvalidateVisual();
    }

    private static void Read(BindingExpression binding)
    {
        if (binding.Status == BindingStatus.Detached || BindingRecords.ModeOf(binding) == BindingMode.OneWayToSource)
            return;
        if (binding.Status != BindingStatus.PathError)
        {
            binding.UpdateTarget();
            return;
        }
        // WPF looks for a missing member again only when the binding starts anew.
        Internals.Reactivate(binding);
    }
}
