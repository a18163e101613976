using System.Globalization;
using Avalonia.Data.Converters;

namespace Awkward;

public sealed class SlowConverter : IValueConverter
{
    private int _last;

    public object? Convert(object? value, Type targetType, object? parameter, CultureInfo culture)
    {
        if (value is int price && price != _last)
        {
            _last = price;
            Thread.Sleep(Report.SlowMs);
        }
        return value;
    }

    public object? ConvertBack(object? value, Type targetType, object? parameter, CultureInfo culture) => value;
}
