using System.ComponentModel.DataAnnotations;
using CommunityToolkit.Mvvm.ComponentModel;

namespace Awkward;

/// <summary>Invalid from the start.</summary>
public sealed partial class Applicant : ObservableValidator
{
    [ObservableProperty]
    [NotifyDataErrorInfo]
    [RegularExpression("[0-9]+", ErrorMessage = "Enter a number.")]
    private string _age = "old";

    public Applicant() => ValidateAllProperties();
}
